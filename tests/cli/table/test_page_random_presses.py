"""Seeded presses, double presses, keys and reloads. The saved match must hold just the moves that were pressed."""

import random

import pytest

from cli.table.browsing import DESKTOP, SECOND, SIDEWAYS, SMALL_PHONE, YOUR_MOVE, pass_time, places_of
from cli.table.serving import position_in, saved
from ohhell_cli.table.position import script_of
from ohhell_env import Game

ACTIONS = 30
KEYS = ["ArrowLeft", "ArrowRight", "ArrowRight", "Tab", "Shift+Tab", "Backspace", "Escape", *"0123hl"]
STEADY = "#dock button, #controls button"
TARGETS = [YOUR_MOVE, "#dock button", "#controls button, #show-help"]
BOXES = "(all) => all.filter((each) => each.offsetWidth).map((each) => each.getBoundingClientRect().toJSON())"
# What the person means by a press at a point, or else by Enter: a move, "deal", "leave" or nothing.
MEANT = """(point) => {
    const element = point ? document.elementFromPoint(...point) : document.activeElement;
    if (element.closest("a, select, #download")) return "leave";
    if (element.closest("#choices .primary")) return "deal";
    return element.closest("#dock .legal")?.dataset.move ?? null;
}"""


def yours_in(file):
    script = script_of(position_in(file).game)
    return ["deal" if turn is None else turn[1] for turn in script if turn is None or turn[0] == 0]


def point_on_a_target(page, rng):
    box = rng.choice(page.locator(rng.choice(TARGETS)).evaluate_all(BOXES))
    return [
        rng.randrange(int(box[low]) + 2, int(box[high]) - 1) for low, high in [("left", "right"), ("top", "bottom")]
    ]


def press(page, rng, point):
    """Once or twice, with the mouse or else with Enter. Returns what was meant."""
    if point:
        page.mouse.move(*point)
    meant, places = page.evaluate(MEANT, point), places_of(page, STEADY)
    if meant == "leave":
        return None
    for gap in rng.choice([[0], [0, 0], [150, 0], [450, 0]]):
        page.mouse.click(*point) if point else page.keyboard.press("Enter")
        pass_time(page, gap)
        assert meant or places_of(page, STEADY) == places
    return meant


@pytest.mark.parametrize(
    ("size", "preset", "options"),
    [
        (DESKTOP, "oh_hell", {"num_players": 3, "hand_sizes": [2, 1, 3] * 9}),
        (SMALL_PHONE, "wizard", {"teams": 2, "hook": True, "hand_sizes": [1, 2, 12, 12]}),
        (SIDEWAYS, "sevens", {"num_players": 3}),
    ],
    ids=["desktop", "small phone", "sideways"],
)
def test_random_presses_make_no_other_move_and_never_stall(sit_at, url, saves, size, preset, options):
    rng, pressed = random.Random(size["width"]), []
    page = sit_at(url + saved(saves, Game(preset, seed=1, **options)), size)
    for number in range(ACTIONS):
        (action,) = rng.choices(["click", "keys", "reload"], [6, 3, 1])
        if page.is_visible("#dialog") and action != "reload":
            box = page.locator("#dialog button").bounding_box()
            meant = press(page, rng, rng.choice([None, [int(box["x"]) + 9, int(box["y"]) + 9]]))
        elif action == "reload":
            page.reload()
            page.wait_for_selector("#felt .ring")
            meant = None
        elif action == "keys":
            for key in rng.choices(KEYS, k=3):
                page.keyboard.press(key)
            pass_time(page, 0)
            meant = press(page, rng, None)
        else:
            meant = press(page, rng, point_on_a_target(page, rng))
        pressed += [meant] if meant else []
        pass_time(page, SECOND)
        assert yours_in(saves / "mine.json") == pressed, (number, action)
        assert page.locator(YOUR_MOVE).count() and page.locator("#messages > :visible").count() == 0, (number, action)
    assert len(pressed) >= ACTIONS // 5
