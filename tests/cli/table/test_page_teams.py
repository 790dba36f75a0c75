"""Whole matches with partners and at ten seats, each across a restart of the server."""

import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from cli.table.browsing import (
    DESKTOP,
    PHONE,
    YOUR_MOVE,
    choose,
    click_a_move,
    click_until,
    downloaded,
    sit_down,
    switch,
    wait_for_the_next_move,
)
from cli.table.serving import position_in, serving
from ohhell_env import make_rules
from ohhell_env.records.record import parse_record


def tab_to(page, selector):
    page.wait_for_selector(selector)
    for _ in range(60):
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {selector}")


def choose_by_keys(page, name, steps):
    tab_to(page, f"#form [name={name}]")
    for _ in range(steps):
        field = page.wait_for_selector(f"#form [name={name}]")
        page.keyboard.press("ArrowDown")
        field.wait_for_element_state("hidden")  # the answer redraws the form


def key_a_move(page):
    page.evaluate("(selector) => (window.pressed = document.querySelector(selector))", YOUR_MOVE)
    if not page.evaluate("document.activeElement.matches('#dock *')"):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    wait_for_the_next_move(page)


@pytest.mark.parametrize("hands", ["phone", "keyboard"])
@pytest.mark.parametrize(("players", "teams"), [(4, 2), (10, None)], ids=["partners", "ten seats"])
def test_a_whole_match_across_a_restart(open_page, saves, players, teams, hands):
    rules = make_rules(hand_sizes=[2, 1])
    move = key_a_move if hands == "keyboard" else click_a_move
    with ExitStack() as server:
        url = server.enter_context(serving("random", rules=rules, saves=saves))
        page = open_page(url, DESKTOP if hands == "keyboard" else PHONE)
        if hands == "keyboard":
            choose_by_keys(page, *(("teams", 1) if teams else ("num_players", players - 4)))
            tab_to(page, "#sit-down")
            page.keyboard.press("Enter")
        else:
            sit_down(page, **({"teams": "2 pairs, partner opposite"} if teams else {"num_players": str(players)}))
        page.wait_for_selector(YOUR_MOVE)
        move(page)
        before = page.inner_text("#felt")

        server.close()
        server.enter_context(serving("random", saves=saves, port=urlsplit(url).port))
        page.reload()
        page.wait_for_selector(YOUR_MOVE)
        assert page.inner_text("#felt") == before
        while not page.locator("#standing .winner").count():
            move(page)
        expect(page.locator("#costs")).to_contain_text(re.compile("Estimates|None"))

    (file,) = saves.iterdir()
    game = position_in(file).game
    assert game.is_over
    assert game.rules == rules.replace(num_players=players, teams=teams)
    assert page.locator("#sheet tfoot td").all_text_contents() == [str(score) for score in game.scores[:teams]]


def test_a_partner_is_chosen_and_the_teams_numbers_are_shown(open_page, serve):
    page = open_page(serve(rules=make_rules("wizard", hand_sizes=[3, 1])))
    choose(page, "teams", "2 pairs, partner before you")
    page.get_by_role("combobox", name="Partner").select_option("cli.table.bots:Valuing")  # which bids all that it can
    page.get_by_text("House rules", exact=True).click()
    choose(page, "num_wizards", "2")
    choose(page, "ranks_per_suit", "8, as in Wizard Junior")
    switch(page, "binds only a dealer who leads")
    sit_down(page)
    expect(page.get_by_role("group", name="Dario, your partner")).to_contain_text("Valuing")
    click_until(page, "#hand .legal")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#opinion h2")).to_contain_text("random would play")
    click_until(page, "#sheet tbody tr")

    game = parse_record(downloaded(page).read_text()).game
    rules, (result,) = game.rules, game.sheet
    assert (rules.teams, rules.num_wizards, rules.ranks_per_suit, rules.hook_leader_only) == ((0, 1, 1, 0), 2, 8, True)
    taken, points = result.tricks[0] + result.tricks[3], str(result.points[0]).replace("-", "\N{MINUS SIGN}")
    ours = page.get_by_role("group", name="You and Dario")
    assert ours.locator(".tally b").all_text_contents() == ["3", str(taken)]
    expect(ours.locator(".score")).to_have_text(points)
    expect(page.locator("#prompt")).to_contain_text("Your team")
    expect(page.locator("#sheet tbody td").first).to_contain_text(f"{points}{taken}/3")
    assert sorted(page.locator("#standing span").all_text_contents()) == ["Bruno and Cleo", "You and Dario"]
