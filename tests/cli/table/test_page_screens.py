"""The hand, the choice and the controls are in view together, on a phone and with a full table."""

import json

from playwright.sync_api import expect

from cli.table.browsing import DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE, cards_in, click_until
from cli.table.serving import dealt, game_at, played_out, saved
from ohhell_cli.table.names import players_in_match
from ohhell_cli.table.position import Position
from ohhell_cli.table.scene import scene_of
from ohhell_env import Game

OUT_OF_VIEW = "twoFrames().then(layoutFaults)"
# Each scene is measured as its card sets off, which is when the page measures it.
DRAW_A_ROUND = """async (scenes) => {
    const [{ drawScene, setDrawer }, { html }] = await Promise.all([import("./table.js"), import("./dom.js")]);
    const [sizes, faults] = [new Set(), new Set()];
    for (const scene of JSON.parse(scenes)) {
        drawScene(scene, null, scene.phase === "scored" ? [html("button", {}, "Next round")] : []);
        sizes.add(feltSize().join());
        for (const fault of layoutFaults()) faults.add(fault);
    }
    setDrawer(true);
    await twoFrames();
    for (const fault of layoutFaults()) faults.add(fault);
    setDrawer(false);
    return [...(sizes.size > 1 ? sizes : []), ...faults];
}"""
SMALL_SIZES = (SMALL_PHONE, SIDEWAYS, {"width": 844, "height": 390})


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
    page, faults = open_page(url, SMALL_PHONE, stops_time=True), {}
    for name, game in tables.items():
        for you in (0, None):
            page.evaluate("window.ring = document.querySelector('.ring')")
            page.goto(url + saved(saves, game, f"{name}-{you}", you=you))
            page.wait_for_function("() => document.querySelector('.ring') !== ring")
            assert page.locator("#felt .seat").count() == game.rules.num_players
            for size in (*SMALL_SIZES, PHONE if you is None else DESKTOP):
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


def scenes_of_a_round(preset, **options):
    """You deal, and all have long scores. Only the start, the end and a few of the moves between are kept."""
    players = options["num_players"]
    standing = {"scores": [-100 if preset == "wizard" else 100] * players}
    games = (Game(preset, seed=seed, standing=standing, **options) for seed in range(100))
    positions = [Position(next(game for game in games if game.view(0).dealer == 0))]
    while legal := positions[-1].game.legal_moves():
        positions.append(positions[-1].after(legal[len(positions) % min(len(legal), 3)]))
    kept = [positions[0], *positions[players - 1 : players + 2], *positions[2 * players : -2 : 17], *positions[-2:]]
    return json.dumps([scene_of(position, players_in_match(["champion"] * players, 0), 0) for position in kept])


def test_the_table_keeps_its_size_and_its_words_through_a_round(open_page, url, saves):
    tables = [
        *(("oh_hell", {"num_players": players}) for players in range(2, 11)),
        *(("oh_hell", {"num_players": players, "teams": teams}) for players, teams in [(4, 2), (10, 2), (10, 5)]),
        ("wizard", {"num_players": 6, "hand_sizes": [4, 1], "hook": True}),
        ("sevens", {"num_players": 3}),
    ]
    rounds = {f"{preset} {options}": scenes_of_a_round(preset, **options) for preset, options in tables}
    page, faults = open_page(url + saved(saves, game_at("bidding", "oh_hell")), animated=True), {}
    page.wait_for_selector("#felt .seat")
    for size in (DESKTOP, PHONE, SMALL_PHONE):
        page.set_viewport_size(size)
        for name, scenes in rounds.items():
            if found := page.evaluate(DRAW_A_ROUND, scenes):
                faults[name, size["width"]] = found
    assert faults == {}


def test_five_players_play_a_round_at_full_size(open_page, url, saves):
    for size in (PHONE, DESKTOP):
        game = game_at("bidding", "oh_hell", num_players=5, hand_sizes=[2, 1])
        page = open_page(url + saved(saves, game, f"five-{size['width']}"), size, animated=True)
        page.wait_for_selector("#felt .seat")
        page.evaluate(
            """() => {
                window.sizes = [feltSize()];
                new MutationObserver(() => sizes.push(feltSize())).observe(felt, { childList: true });
            }"""
        )
        click_until(page, "#standing")
        sizes = page.evaluate("sizes")
        assert len(sizes) > 10
        assert {tuple(each) for each in sizes} == {(*sizes[0][:2], 100)}
        page.close()


def test_three_teams_or_more_share_one_board_and_a_watched_hand_has_its_owner(open_page, url, saves):
    page = open_page(
        url + saved(saves, played_out("oh_hell", num_players=6, teams=3, hand_sizes=[1]), you=None),
        PHONE,
        animated=True,
    )
    page.goto(f"{page.url}/0")
    expect(page.locator("#owner")).to_have_text("Ada\N{RIGHT SINGLE QUOTATION MARK}s hand")
    expect(page.locator("#owner")).to_be_in_viewport()
    assert page.locator("#teams").evaluate("(board) => getComputedStyle(board, '::before').content") == '"Teams"'


def test_a_phone_can_read_the_form_and_the_refusal_for_a_missing_token(open_page, browser, serve):
    url = serve("champion", token="sesame")
    with browser.new_context(viewport=PHONE, is_mobile=browser.browser_type.name == "chromium") as phone:
        page = phone.new_page()
        page.goto(url)
        expect(page.locator("p")).to_contain_text("needs its token")
        assert page.evaluate("innerWidth") == PHONE["width"]  # and not that of a desktop, shrunk to fit
    page = open_page(f"{url}?token=sesame", animated=True)
    expect(page.locator("[name=opponent-1]")).to_be_visible()
    for size in (PHONE, SMALL_PHONE):
        page.set_viewport_size(size)
        assert page.evaluate(OUT_OF_VIEW) == []
