"""The page in real Chromium. Any console error, or any request to another site, fails a test."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from cli.table.serving import PATIENCE, serving
from ohhell_cli.table import app
from ohhell_env import Game, make_rules
from ohhell_env.records.record import parse_record, record_line

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
YOUR_MOVE = "#dock .legal, #dock .primary"
PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("OHHELL_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("the browser tests need Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"], timeout=PATIENCE * 1000)


@pytest.fixture
def errors():
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def serve():
    """Starts a server for this test alone, so that its deals do not depend on the other tests."""
    with ExitStack() as servers:
        yield lambda **settings: servers.enter_context(serving("random", "cli.table.bots:Valuing", **settings))


@pytest.fixture
def url(serve):
    return serve()


@pytest.fixture
def open_page(browser, errors, serve):
    """Asks for `serve` so that the pages close before their server does."""
    context = browser.new_context(reduced_motion="reduce", device_scale_factor=0.5)  # less to paint
    context.set_default_timeout(PATIENCE * 1000)
    context.add_init_script("if (location.host) localStorage.pace ??= 'Instant'")
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    context.on("weberror", lambda fault: errors.append(fault.error.stack))

    def open_page(url):
        page = context.new_page()
        page.on("request", lambda request: request.url.startswith(url.split("#")[0]) or errors.append(request.url))
        page.goto(url)
        return page

    yield open_page
    context.close()


def choose(page, name, label):
    with page.expect_response("**/api/form"):
        field = page.wait_for_selector(f"[name={name}]")
        field.select_option(label=label)
    field.wait_for_element_state("hidden")  # the answer redraws the form


def sit_down(page, button="Sit down", **fields):
    for name, label in fields.items():
        choose(page, name, label)
    page.get_by_role("button", name=button).click()
    expect(page.locator("#felt .seat").first).to_be_visible()


def click_a_move(page):
    """Clicks the first thing that can be done, with the mouse, and waits for the table to be redrawn."""
    # Playwright's own click and waits poll slowly, which adds up over the hundred clicks of a match.
    x, y = page.evaluate(
        """(selector) => {
            window.clicked = document.querySelector(selector);
            clicked.scrollIntoView({ block: "nearest" });
            const box = clicked.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        YOUR_MOVE,
    )
    page.mouse.click(x, y)
    page.wait_for_function("(selector) => !clicked.isConnected && !!document.querySelector(selector)", arg=YOUR_MOVE)


def click_until(page, selector):
    page.wait_for_selector(YOUR_MOVE)
    while not page.evaluate("(selector) => !!document.querySelector(selector)", selector):
        click_a_move(page)


def cards_in(page, selector):
    return page.locator(f"{selector} [data-card]").evaluate_all("(cards) => cards.map((card) => card.dataset.card)")


def left_edge(page, seat):
    return page.locator(f"[data-seat='{seat}']").bounding_box()["x"]


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return download.value.path()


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

    page.get_by_role("button", name="Step through this match").click()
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
    page = open_page(url)
    page.set_viewport_size(PHONE)
    sit_down(page, preset="Cinquillo", num_players="6", length="Short: 1 round")
    click_until(page, ".passed")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    click_until(page, "#standing .winner")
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


def test_a_tab_that_fell_behind_catches_up(open_page, url, errors):
    ahead = open_page(url)
    sit_down(ahead)
    ahead.wait_for_selector(YOUR_MOVE)
    behind = open_page(ahead.url)
    behind.wait_for_selector(YOUR_MOVE)
    click_a_move(ahead)
    click_a_move(behind)
    assert behind.inner_html("#felt") == ahead.inner_html("#felt")
    assert "409" in errors.pop()


def test_the_keyboard_asks_for_a_hint_bids_and_plays(open_page, url):
    page = open_page(url)
    page.get_by_role("button", name="Sit down").press("Enter")
    page.wait_for_selector(YOUR_MOVE)
    page.keyboard.press("h")
    expect(page.locator("#opinion h2")).to_contain_text("random would bid")
    assert page.locator("#opinion li").count() == page.locator("#choices .legal").count()
    bid = page.locator("#choices .legal").nth(2).text_content()
    page.keyboard.press(bid)
    page.keyboard.press("Enter")
    expect(page.locator("[data-seat='0'] .tally")).to_contain_text(f"Bid {bid}")

    expect(page.locator("#hand .legal").first).to_be_focused()
    card = cards_in(page, "#hand .legal")[0]
    for key in ("ArrowRight", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(f"#hand [data-card='{card}']")).to_have_count(0)


def test_watching_bots_move_by_move_and_to_the_end(open_page, serve):
    page = open_page(serve(rules=make_rules(hand_sizes=[2, 1])))
    page.evaluate("localStorage.pace = 'Slow'")
    page.reload()
    sit_down(page, "Watch the bots")
    page.get_by_role("button", name="Pause").click()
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


def test_stepping_through_a_record(open_page, url, tmp_path):
    game = Game("oh_hell", seed=1, num_players=3, hand_sizes=[2, 2], hook=False)
    while not game.is_over:
        game.step(game.legal_moves()[0])
    markup = "<img src=x onerror=alert(1)>"
    lines = [record_line(Game("sevens", seed=0)), record_line(game, [markup, "b", "c"])]
    (tmp_path / "games.jsonl").write_text("\r\n".join(lines), "utf-16")

    page = open_page(url)
    page.wait_for_selector("#record-file").set_input_files(tmp_path / "games.jsonl")
    page.get_by_label("The file holds 2 matches").fill("2")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("[data-seat='0'] .player")).to_have_text(markup)
    hands = [cards_in(page, where) for where in ("#hand", "[data-seat='1']", "[data-seat='2']")]
    assert list(map(set, hands)) == list(map(set, game.deals[0]["hands"]))

    page.locator("#adviser").select_option("cli.table.bots:Valuing")
    expect(page.locator("#opinion h2")).to_have_text("cli.table.bots:Valuing would bid 2")
    expect(page.locator("#opinion li").last).to_have_text("bid 0played−0.50")  # noqa: RUF001
    for _ in range(4):
        page.get_by_role("button", name="Next ›").click()  # noqa: RUF001
    expect(page.locator("#trick .card")).to_have_attribute("data-card", game.history[3][1])
    page.reload()
    expect(page.locator("#trick .card")).to_have_attribute("data-card", game.history[3][1])
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#trick .card")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(page.locator("#heading")).to_contain_text("Round 2 of 2")
    page.keyboard.press("PageDown")
    expect(page.locator("#standing .winner").first).to_be_visible()


def test_a_bad_record_and_a_closed_table_are_explained(open_page, url, errors):
    page = open_page(url)
    page.wait_for_selector("#record-file").set_input_files({"name": "a", "mimeType": "text/plain", "buffer": b"hi"})
    expect(page.get_by_role("alert")).to_contain_text("JSON")
    page.goto(f"{url}#match/gone")
    expect(page.get_by_role("alert")).to_contain_text("is closed")
    page.get_by_role("link", name="New table").click()
    expect(page.get_by_role("button", name="Play Oh Hell")).to_be_visible()
    errors[:] = [error for error in errors if "Failed to load resource" not in error]
