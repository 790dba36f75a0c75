"""The hand, the choice and the controls are in view together, on a phone and with a full table."""

import pytest

from cli.table.browsing import DESKTOP, PHONE
from cli.table.serving import saved
from ohhell_env import Game

# What is wanted and cannot be seen: outside the window, or cut off by the felt.
OUT_OF_VIEW = """() => {
    const page = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const outside = (selector, frame) => [...document.querySelectorAll(selector)].filter((element) => {
        const { left, top, right, bottom, width } = element.getBoundingClientRect();
        return width && (left < frame.left || top < frame.top || right > frame.right || bottom > frame.bottom);
    });
    return [
        ...outside("#felt, #prompt, #hand .card, #choices > *, #controls button", page),
        ...outside("#felt :is(.plate, .card)", document.querySelector("#felt").getBoundingClientRect()),
    ].map((element) => element.outerHTML.slice(0, 80));
}"""


def game_at(phase, preset, **options):
    """With seat 0 to move in that phase."""
    game = Game(preset, seed=0, **options)
    while (game.current_player, game.phase) != (0, phase):
        game.step(game.legal_moves()[0])
    return game


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_all_that_a_move_needs_is_in_view(open_page, url, saves, size):
    tables = {
        "classic": game_at("bidding", "oh_hell"),
        "seven-bidding": game_at("bidding", "oh_hell", num_players=7),
        "seven-playing": game_at("playing", "oh_hell", num_players=7),
        "foreheads": game_at("bidding", "oh_hell", num_players=7, hand_sizes=[1], forehead=True),
        "twenty-cards": game_at("bidding", "wizard", num_players=3, hand_sizes=[20]),
        "shown-card": game_at("bidding", "pocha", num_players=6, hand_sizes=[6]),
        "seven-in-rows": game_at("playing", "fan_tan", num_players=7),
        "three-in-rows": game_at("playing", "sevens", num_players=3),
    }
    page = open_page(url, size, stops_time=True)
    for name, game in tables.items():
        for you in (0, None):
            page.evaluate("window.ring = document.querySelector('.ring')")
            page.goto(url + saved(saves, game, f"{name}-{you}", you=you))
            page.wait_for_function("() => document.querySelector('.ring') !== ring")
            assert page.locator("#dock .legal" if you == 0 else "#step").first.is_visible()
            assert page.evaluate(OUT_OF_VIEW) == [], (name, you)
            if name == "foreheads":
                widths = page.locator(".holding .card").evaluate_all("(cards) => cards.map((card) => card.offsetWidth)")
                assert len(widths) == 6 and min(widths) >= 40
