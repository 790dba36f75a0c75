"""Playing and watching in the browser."""

import re

from playwright.sync_api import expect

from cli.table.browsing import (
    PHONE,
    YOUR_MOVE,
    cards_in,
    choose,
    click_until,
    downloaded,
    forgive_refusals,
    left_edge,
    sit_down,
    switch,
)
from cli.table.serving import Seat, dealt, is_your_turn, saved
from ohhell_cli.table import app
from ohhell_cli.table.roster import USUAL_AGENT
from ohhell_env import make_rules
from ohhell_env.records.record import parse_record


def test_a_whole_short_match_of_oh_hell(open_page, url):
    page = open_page(url)
    sit_down(page, length="Short: 13 rounds, up to 7 cards")
    click_until(page, "#choices .barred")
    assert left_edge(page, 1) < left_edge(page, 3)

    blocked = page.locator("#choices .barred")
    bids = [int(text) for text in page.locator(".tally b").all_text_contents()]
    assert int(blocked.text_content()) == len(cards_in(page, "#hand")) - sum(bids)
    blocked.click(force=True)
    expect(page.locator("#detail")).to_contain_text(
        f"You cannot bid {blocked.text_content()}: the dealer is on the hook"
    )

    click_until(page, "#standing .winner")
    game = parse_record(downloaded(page).read_text()).game
    assert game.is_over
    assert page.locator("#sheet tbody tr").count() == 13
    assert page.locator("#sheet tfoot td").all_text_contents() == [str(score) for score in game.scores]
    assert page.locator("#standing b").all_text_contents() == [str(score) for score in sorted(game.scores)[::-1]]

    page.get_by_role("link", name="Step through this match").click()
    expect(page.locator("#heading")).to_contain_text("Round 1 of 13")


def test_a_round_of_pocha_goes_counter_clockwise(open_page, serve):
    page = open_page(serve(rules=make_rules("pocha", hand_sizes=[10, 1])))
    sit_down(page)
    click_until(page, "#hand .barred")
    assert left_edge(page, 1) > left_edge(page, 3)
    assert {card[-1] for card in cards_in(page, "#hand")} <= set("oceb")
    assert "you must" in page.locator("#hand .barred").first.get_attribute("title").lower()
    click_until(page, "#sheet tbody tr")
    assert len(cards_in(page, "#trick")) == 4
    page.get_by_role("button", name="Last trick").click()
    assert cards_in(page, "#last-trick") == cards_in(page, "#trick")


def test_a_round_of_cinquillo_on_a_phone(open_page, url):
    page = open_page(url, PHONE)
    sit_down(page, preset="Cinquillo", num_players="6", length="Short: 1 round")
    click_until(page, ".passed")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    click_until(page, "#standing .winner")
    page.get_by_role("button", name="More").click()
    game = parse_record(downloaded(page).read_text()).game
    assert sorted(cards_in(page, "#rows")) == sorted(move for _, move in game.history if move != "pass")


def test_a_reload_in_mid_trick_and_a_second_tab(open_page, url, monkeypatch):
    monkeypatch.setattr(app, "USUAL_AGENT", "random")
    first, second = open_page(url), open_page(url)
    second.get_by_role("button", name="Play Oh Hell").click()
    expect(second.locator("#heading")).to_have_text("Round 1 of 19 · 10 cards")
    first.get_by_role("button", name="Play Oh Hell").click()
    click_until(first, "#trick:not(.finished) .card")
    before = first.inner_html("#felt"), first.inner_html("#dock")

    click_until(second, "#hand .legal")
    assert cards_in(second, "#hand") != cards_in(first, "#hand")
    first.reload()
    first.wait_for_selector(YOUR_MOVE)
    assert (first.inner_html("#felt"), first.inner_html("#dock")) == before


def test_watching_bots_move_by_move_and_to_the_end(open_page, serve):
    page = open_page(serve(rules=make_rules(hand_sizes=[2, 1])))
    page.evaluate("localStorage.pace = 'Slow'")
    page.reload()
    sit_down(page, "Watch the bots")
    page.get_by_role("button", name="Pause").click()
    page.reload()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    while not page.locator("#trick .winner").count():
        page.evaluate("window.ring = document.querySelector('.ring')")
        page.get_by_role("button", name="Step", exact=True).click()
        page.wait_for_function("() => !ring.isConnected")
    expect(page.locator("#trick .card")).to_have_count(4)
    expect(page.locator("#detail")).to_contain_text("took the trick")
    assert len(cards_in(page, ".holding")) == 3
    page.get_by_label("Pace").select_option("Instant")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#standing .winner").first).to_be_visible()


def test_wizard_has_its_own_cards_and_the_dealer_names_trump(open_page, url, saves):
    page = open_page(url + saved(saves, dealt("wizard", "J2 5C W3 9H | 2C 3C 4C W2 | 6C 7C 8C J1", "W1", 0)))
    expect(page.locator("#prompt")).to_have_text("Which suit is trump?")
    assert page.locator("#choices .legal").count() == 4
    page.get_by_role("button", name="name clubs as trump").click()
    expect(page.locator("#notes")).to_have_text("A wizard was turned, so you named clubs.")
    hand = page.locator("#hand [data-card]").evaluate_all("(cards) => cards.map((card) => card.ariaLabel)")
    assert hand == ["wizard", "5 of clubs", "9 of hearts", "jester"]
    click_until(page, "#standing .winner")
    assert parse_record(downloaded(page).read_text()).game.history[0] == (0, "trump C")


def test_the_newer_house_rules_are_in_the_form(open_page, url, errors):
    page = open_page(url)
    choose(page, "preset", "Sevens")
    page.get_by_text("House rules", exact=True).click()
    choose(page, "opening_card", "The 6 of hearts")
    page.get_by_label("You may pass while able to play").check()
    choose(page, "free_passes", "2 a round")

    choose(page, "preset", "Pocha")
    choose(page, "hook_from", "With 3 cards or more")
    choose(page, "target_score", "When somebody has 100 points")
    switch(page, "The three ranks second")
    for formula, place, words in [("bid +", "#notice", "formula"), ("7 - off", "[name=scoring]", "By your formula")]:
        page.get_by_label("Or score by a formula").fill(formula)
        page.keyboard.press("Enter")
        expect(page.locator(place)).to_contain_text(words)
        expect(page.get_by_label("Or score by a formula")).to_have_value(formula)
    sit_down(page)
    click_until(page, "#sheet tbody tr")
    rules = parse_record(downloaded(page).read_text()).game.rules
    assert (rules.hook_from, rules.target_score, rules.high_three, rules.scoring) == (3, 100, False, "7 - off")
    forgive_refusals(errors)


def test_an_agent_that_cannot_play_a_game_is_not_its_default(open_page, serve, errors):
    page = open_page(serve("cli.table.bots:Fussy"))
    expect(page.locator("[name=opponent-1]")).to_have_value("cli.table.bots:Fussy")
    choose(page, "preset", "Sevens")
    expect(page.locator("[name=opponent-1]")).to_have_value(USUAL_AGENT)
    page.locator("[name=opponent-1]").select_option("cli.table.bots:Fussy")
    page.get_by_role("button", name="Sit down").click()
    expect(page.locator("#notice")).to_contain_text(re.compile("Fussy cannot play this game.*only Oh Hell"))
    page.locator("[name=opponent-1]").select_option("random")
    sit_down(page)
    expect(page.locator("#adviser")).to_have_value(USUAL_AGENT)
    forgive_refusals(errors)


def test_the_felt_says_what_is_special_about_a_round(open_page, url, saves):
    options = {"num_suits": 2, "ranks_per_suit": 3, "double_suit": "o"}
    page = open_page(url + saved(saves, dealt("pocha", "1o 3o | 1c 3c | 12o 12c", "12o", 2, **options)))
    expect(page.locator("#notes")).to_contain_text("Cleo showed the king of coins for trump, and kept it.")
    expect(page.locator("#notes")).to_contain_text("Coins are trump, so this round counts double")
    assert cards_in(page, "[data-seat='2']") == ["12o"]

    level = dealt("pocha", "2c | 4c | 1c", "5o", 2, ["bid 0", "bid 0", "bid 0", "2c", "4c", "1c"], ranks_per_suit=10)
    page.goto(url + saved(saves, level, "level"))
    expect(page.locator("#notes")).to_contain_text("Tie-break: you and Bruno are level at the top.")


def test_fan_tan_shows_its_pot_and_only_its_own_keys(open_page, url, connect):
    seat = Seat(connect(url), preset="fan_tan")
    seat.play_until(lambda scene: is_your_turn(scene) and sum(scene["passes"]) > 1)
    page = open_page(f"{url}#match/{seat.id}")
    expect(page.locator(".pot b")).to_have_text(f"{4 + sum(seat.scene['passes'])} chips")
    for number, passes in enumerate(seat.scene["passes"]):
        expect(page.locator(f"[data-seat='{number}'] .tally")).to_contain_text(f"Paid {1 + passes}")

    page.locator("#adviser").select_option("search")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#opinion")).to_contain_text("estimates from sampled deals")
    page.get_by_role("button", name="Rules").click()
    expect(page.locator(".keys")).to_have_text(
        "Left and right arrows pick a move, and Enter makes it. H asks for a hint."
    )
