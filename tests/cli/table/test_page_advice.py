"""Advice for a real table, in the browser."""

from playwright.sync_api import expect

from cli.table.browsing import PHONE, SECOND, cards_in, double_click, pass_time, places_of
from ohhell_env import load_agent, make_rules, make_view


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


def test_a_double_press_enters_one_thing_and_moves_no_key(open_page, url):
    page = open_page(f"{url}#advice", PHONE, stops_time=True)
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
    double_click(page, key(page, "bid 0"))
    assert typed(page) == [hand, "2H", "bid 1, bid 0"]
    double_click(page, page.locator("#undo"))
    assert typed(page) == [hand, "2H", "bid 1"]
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
