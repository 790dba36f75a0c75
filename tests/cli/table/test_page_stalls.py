"""Whatever fails, the table says so and offers a way on."""

from playwright.sync_api import expect

from cli.table import bots
from cli.table.browsing import SECOND, YOUR_MOVE, forgive_refusals
from cli.table.serving import game_at, saved
from ohhell_env import Game

FLAKY = "cli.table.bots:flaky"


def test_a_table_whose_agent_failed_goes_on_after_the_notice_is_dismissed(open_page, serve, saves, errors, monkeypatch):
    monkeypatch.setattr(bots, "failures", ["again", "at first"])
    page = open_page(serve(FLAKY) + saved(saves, game_at("bidding", "oh_hell", seat=2), bot=FLAKY))
    for _ in range(2):
        page.get_by_role("button", name="Dismiss").click()
        expect(page.locator("#detail")).to_contain_text(f"The table has stopped: the agent {FLAKY} failed")
        page.get_by_role("button", name="Go on").click()
    expect(page.locator("#prompt")).to_have_text("How many tricks will you take?")
    forgive_refusals(errors)


def test_a_table_goes_on_by_itself_when_the_server_answers_again(open_page, url, saves):
    page = open_page(url)
    page.evaluate(
        """() => {
            const real = fetch;
            window.fetch = (path, ...rest) =>
                path.endsWith("advance") && !window.isBack ? Promise.reject(new TypeError()) : real(path, ...rest);
        }"""
    )
    page.goto(url + saved(saves, game_at("bidding", "oh_hell", seat=2)))
    page.get_by_role("button", name="Dismiss").click()
    page.evaluate("window.isBack = true")
    page.wait_for_selector(f"{YOUR_MOVE}.move")
    assert page.text_content("#prompt") == "How many tricks will you take?"


def test_a_request_that_failed_is_not_still_thinking(sit_at, url, saves):
    page = sit_at(url + saved(saves, game_at("bidding", "oh_hell")))
    page.evaluate("() => { window.fetch = () => new Promise((_, reject) => (window.fail = reject)); }")
    page.locator(YOUR_MOVE).first.click()
    page.clock.run_for(3 * SECOND)
    expect(page.locator("#detail")).to_contain_text("Still thinking")
    page.evaluate("fail(new TypeError())")
    expect(page.locator("#notice")).to_contain_text("the server does not answer")
    assert "thinking" not in page.text_content("#detail")


def test_a_hint_while_watching_at_the_instant_pace(open_page, url, saves):
    page = open_page(url + saved(saves, Game(seed=0, hand_sizes=[1] * 60), you=None))
    for _ in range(6):  # a move is nearly always under way, and every ninth is a deal
        page.get_by_role("button", name="Hint").click()
        expect(page.locator("#opinion h2:visible, #news:visible")).to_contain_text("random would")
        page.get_by_role("button", name="Resume").click()
        expect(page.locator("#opinion")).to_be_hidden()
