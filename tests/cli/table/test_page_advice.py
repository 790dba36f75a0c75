"""Advice for a real table, in the browser."""

import pytest
from playwright.sync_api import expect

from cli.table.browsing import PHONE, SECOND, cards_in, centre_of, double_click, pass_time, places_of
from ohhell_env import Game, load_agent, make_rules, make_view
from ohhell_env.records.record import parse_record, record_line


def key(page, name):
    return page.locator("#picker").get_by_role("button", name=name, exact=True)


def typed(page):
    return [page.input_value(f"#typed [name={name}]") for name in ("hand", "turned", "moves")]


def test_advice_for_a_real_table(open_page, serve):
    page = open_page(serve("heuristic"))
    page.get_by_role("link", name="Advice for a real table").click()
    expect(page.locator("#typed-status")).to_contain_text("Enter your hand")
    expect(page.locator("#targets button")).to_have_text(["Hand", "Turned", "Moves"])
    page.get_by_label("Your hand").fill("five of spades K♠")
    expect(page.locator("#typed-status")).to_contain_text("The turned card is missing")
    page.get_by_role("button", name="Turned", exact=True).click()
    page.reload()
    expect(page.locator("#targets [aria-pressed=true]")).to_have_text("Turned")
    key(page, "2♠").click()
    view = make_view(seat=0, dealer=3, hand=["5S", "KS"], turned="2S")
    expect(page.locator("#opinion h2")).to_have_text(
        f"heuristic would {view.rules.moves[load_agent('heuristic').choose(view)]}"
    )

    page.locator("#choices [data-move='bid 1']").click()
    expect(page.locator("#typed-status")).to_contain_text("Player 2 is next")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("moves so far")).to_have_value("")
    assert typed(page) == ["five of spades K♠", "2♠", ""]
    page.get_by_label("moves so far").fill("1 0 0 bid 1")
    expect(page.locator("#typed-status")).to_contain_text("player 4 cannot bid 1")
    page.get_by_role("button", name="Undo").click()
    key(page, "bid 0").click()
    expect(page.get_by_label("moves so far")).to_have_value("1 0 0, bid 0")
    page.reload()
    expect(page.locator("#opinion h2")).to_contain_text("heuristic would play the")
    assert cards_in(page, "#hand") == ["5S", "KS"]


def test_a_card_is_entered_once_and_a_bid_as_often_as_it_is_tapped(open_page, url):
    page = open_page(f"{url}#advice", PHONE, stops_time=True, animated=True)
    page.get_by_label("Your hand").fill("ace of spades, king of spades, queen of spades")
    page.locator("[name=turned]").fill("2H")
    page.get_by_role("button", name="Hand", exact=True).click()
    key(page, "3♦").evaluate("(key) => key.scrollIntoView({ block: 'center' })")
    before = places_of(page, "#typed button")
    double_click(page, key(page, "3♦"))
    assert places_of(page, "#typed button") == before
    hand = "ace of spades, king of spades, queen of spades, 3♦"

    pass_time(page, SECOND)
    double_click(page, page.locator("#choices [data-move='bid 1']"), gap=100)
    for button, moves in [(key(page, "bid 0"), "bid 1, bid 0, bid 0, bid 0"), (page.locator("#undo"), "bid 1")]:
        pass_time(page, SECOND)
        point = centre_of(button)
        for _ in range(3):
            page.mouse.click(*point)
            pass_time(page, 400)
        assert typed(page) == [hand, "2H", moves]
    double_click(page, page.locator("#next-deal"))
    assert (typed(page), page.input_value("[name=dealer]")) == (["", "", ""], "You")


def test_next_deal_carries_a_teams_scores_and_a_rotating_trump_on(open_page, serve):
    page = open_page(serve(rules=make_rules(teams=2, hand_sizes=[1] * 3, trump=["S", "H"])) + "#advice")
    page.get_by_label("Your hand").fill("ace of spades")
    expect(page.locator("#typed-status")).to_contain_text("enter the number of this round")
    page.get_by_label("Round", exact=True).fill("1")
    page.get_by_label("moves so far").fill("0 0 1 1 AS 3S 4S 5S")
    expect(page.locator("#typed-status")).to_have_text("The round is over.")
    page.get_by_role("button", name="Next deal").click()
    expect(page.get_by_label("Scores")).to_have_value("11 0")
    key(page, "2♣").click()
    expect(page.locator(".fact.trump b")).to_have_text("hearts")
    assert page.locator("#teams .score").all_text_contents() == ["11", "0"]


def fill_in(page, **texts):
    for name, text in texts.items():
        page.fill(f"#typed [name={name}]", text)


def boxes(page):
    return page.locator("#typed [data-typed], [name=dealer]").evaluate_all("(all) => all.map((box) => box.value)")


def next_deal(page):
    """Time must be stopped."""
    page.locator("#next-deal").click()
    pass_time(page, SECOND)
    return page.text_content("#typed-status")


def test_next_deal_keeps_what_it_cannot_read_and_undo_brings_a_deal_back(open_page, url):
    page = open_page(f"{url}#advice", PHONE, stops_time=True, animated=True)
    page.wait_for_selector("#typed:visible")
    pass_time(page, SECOND)
    whole = {"hand": "As", "turned": "2s", "moves": "1 0 0 1 As 3s 4s 5s", "scores": ""}
    fill_in(page, **whole)
    assert page.text_content("#typed-status") == "Thinking…"
    for slip, reason in [({"moves": f"{whole['moves']} 6s"}, "already over"), ({"scores": "1 2 e 4"}, "4 whole")]:
        fill_in(page, **whole | slip)
        before = boxes(page)
        assert reason in next_deal(page)
        assert boxes(page) == before

    fill_in(page, **whole)
    before = boxes(page)
    assert "they count from round 10" in next_deal(page)
    assert boxes(page)[:4] == ["You", "11", "11 10 10 0", ""]
    assert page.locator("#messages > :visible").count() == 0
    page.reload()
    page.locator("#undo").click()
    pass_time(page, SECOND)
    assert boxes(page) == before

    next_deal(page)
    fill_in(page, scores="11 10 1o 0")
    assert next_deal(page).startswith("The scores must be 4 whole numbers")
    key(page, "2♣").click()
    pass_time(page, SECOND)
    assert "they count" not in page.text_content("#typed-status")


def played_with_a_tie_break(rules):
    for seed in range(500):
        game = Game(rules, seed=seed)
        while not game.is_over:
            game.step(game.legal_moves()[0])
        if rules.tie_break == "shared" or len(game.sheet) > rules.num_rounds + 1:
            return game
    raise AssertionError("no match needed two tie-breaks")


@pytest.mark.parametrize("rules", [make_rules(max_hand=3), make_rules("pocha", hand_sizes=[1, 2, 1])], ids=["oh", "po"])
def test_a_whole_match_ends_with_the_records_scores(open_page, serve, rules):
    game = parse_record(record_line(played_with_a_tie_break(rules))).game
    page = open_page(serve(rules=rules) + "#advice", stops_time=True, animated=True)
    page.locator("[name=dealer]").select_option(index=game.deals[0]["dealer"])
    moves = iter(move for _, move in game.history)
    for number, deal in enumerate(game.deals, 1):
        played = [next(moves) for _ in range(rules.num_players * (1 + len(deal["hands"][0])))]
        fill_in(page, hand=" ".join(deal["hands"][0]), turned=deal["turned"], moves=" ".join(played))
        pass_time(page, SECOND)
        extra = number - rules.num_rounds
        assert page.text_content("#heading").startswith(f"Tie-break round {extra}" if extra > 0 else f"Round {number} ")
        status = next_deal(page)
        assert ("a new match" in status) == (number == len(game.deals))
    assert f"The match ended with the scores {' '.join(map(str, game.scores))}," in status
