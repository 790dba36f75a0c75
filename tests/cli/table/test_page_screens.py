"""The hand, the choice and the controls are in view together, on a phone and with a full table."""

from playwright.sync_api import expect

from cli.table.browsing import DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE, cards_in
from cli.table.serving import dealt, game_at, played_out, saved

# What is wanted and cannot be seen: outside the window, cut off by the felt, under the header, or with its words cut.
OUT_OF_VIEW = """async () => {
    await document.querySelector("#felt").animate([], 40).finished; // a frame, in which the felt fits itself
    const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.offsetWidth);
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    const outside = (selector, frame) => all(selector).filter((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        return Math.max(frame.left - left, frame.top - top, right - frame.right, bottom - frame.bottom) > 1;
    });
    const page = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const table = { ...page, top: box("header").bottom };
    return [
        ...outside("#controls button, nav > *", page),
        ...outside("#felt, #prompt, #hand .card, #choices > *, #standing li", table),
        ...outside("#felt :is(.plate, .team, .card, .tag, .fact)", box("#felt")),
        ...all(".plate .who b, .tally, #controls button").filter((each) => each.scrollWidth > each.clientWidth + 1),
    ].map((element) => element.outerHTML.slice(0, 80));
}"""
SIZES = (DESKTOP, PHONE, SMALL_PHONE, SIDEWAYS, {"width": 844, "height": 390})


def test_all_that_a_move_needs_is_in_view(open_page, url, saves):
    tables = {
        "classic": game_at("bidding", "oh_hell"),
        "five-playing": game_at("playing", "oh_hell", num_players=5),
        "seven-playing": game_at("playing", "oh_hell", num_players=7),
        "ten-playing": game_at("playing", "oh_hell", num_players=10),
        "five-pairs": game_at("playing", "oh_hell", num_players=10, teams=5),
        "ten-finished": played_out("oh_hell", num_players=10, hand_sizes=[1]),
        "foreheads": game_at("bidding", "oh_hell", num_players=10, hand_sizes=[1], forehead=True),
        "twenty-cards": game_at("bidding", "wizard", num_players=3, hand_sizes=[20]),
        "on-the-hook": game_at("bidding", "wizard", num_players=3, hand_sizes=[20], hook=True),
        "shown-card": game_at("bidding", "pocha", num_players=8, teams=4, hand_sizes=[5]),
        "seven-in-rows": game_at("playing", "fan_tan", num_players=7),
        "pairs-in-rows": game_at("playing", "sevens", num_players=6, teams=3),
        "three-in-rows": game_at("playing", "sevens", num_players=3),
    }
    page, faults = open_page(url, stops_time=True), {}
    for name, game in tables.items():
        for you in (0, None):
            page.evaluate("window.ring = document.querySelector('.ring')")
            page.goto(url + saved(saves, game, f"{name}-{you}", you=you))
            page.wait_for_function("() => document.querySelector('.ring') !== ring")
            assert page.locator("#felt .seat").count() == game.rules.num_players
            for size in SIZES:
                page.set_viewport_size(size)
                if hidden := page.evaluate(OUT_OF_VIEW):
                    faults[name, you, size["width"]] = hidden
    assert faults == {}


def test_more_leaves_trump_in_view(open_page, url, saves):
    page = open_page(url + saved(saves, game_at("playing", "oh_hell", num_players=10, teams=2)), SMALL_PHONE)
    page.get_by_role("button", name="More").click()
    for size in (SMALL_PHONE, SIDEWAYS):
        page.set_viewport_size(size)
        assert page.evaluate(OUT_OF_VIEW) == []
        for part in (".fact.trump", "#sheet caption"):
            assert page.locator(part).evaluate(
                """(part) => {
                    const { x, y, width, height } = part.getBoundingClientRect();
                    return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
                }"""
            ), (part, size)


def test_the_dealers_shown_card_is_labelled_and_smaller_than_those_of_the_trick(open_page, url, saves):
    moves = ["bid 0", "bid 0", "bid 0", "1c"]
    game = dealt("pocha", "1o 3o | 12o 12c | 1c 3c", "12o", 1, moves, num_suits=2, ranks_per_suit=3)
    page = open_page(url + saved(saves, game), SMALL_PHONE)
    expect(page.locator("[data-seat='1'] .shown small")).to_have_text("Holds")
    assert (cards_in(page, ".shown"), cards_in(page, "#trick")) == (["12o"], ["1c"])
    shown, played = (page.locator(f"{part} .card").bounding_box()["width"] for part in (".shown", "#trick"))
    assert shown < played / 1.5
