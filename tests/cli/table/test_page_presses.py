"""No move is made that was not meant."""

import pytest
from playwright.sync_api import expect

from cli.table.browsing import (
    DESKTOP,
    PHONE,
    SECOND,
    SIDEWAYS,
    SMALL_PHONE,
    YOUR_MOVE,
    cards_in,
    click_a_move,
    double_click,
    forgive_refusals,
    pass_time,
    places_of,
    sit_down,
)
from cli.table.serving import Seat, dealt, game_at, is_your_turn, position_in, saved
from ohhell_env import Game, make_rules
from ohhell_env.core.rules import deck_of


@pytest.mark.parametrize(
    ("cards", "typed", "bid"), [(13, "10", 10), (13, "12", 12), (10, "12", None), (10, "233", 3), (10, "124", 4)]
)
def test_a_typed_number_is_the_whole_bid(serve, connect, sit_at, cards, typed, bid):
    url = serve(rules=make_rules(hand_sizes=[cards], hook=False))
    seat = Seat(connect(url)).play_until(is_your_turn)
    page = sit_at(f"{url}#match/{seat.id}")
    page.keyboard.type(typed)
    expect(page.locator("#detail")).to_contain_text(f"Enter bids {bid}" if bid else f"You cannot bid {typed}")
    page.keyboard.press("Enter")
    if bid is None:
        page.keyboard.type("3")
        page.keyboard.press("Enter")
    expect(page.locator("[data-seat='0'] .tally b").first).to_have_text(str(bid or 3))


def press_twice(page, target, how):
    """The second press comes 450 ms after the first, where the next move is by then. Returns the moves sent."""
    sent = []
    page.on("request", lambda request: request.url.endswith(("/play", "/advance")) and sent.append(request.post_data))
    first = page.wait_for_selector(target)
    first.press("Enter") if how == "Enter" else first.click()
    first.wait_for_element_state("hidden")
    page.clock.run_for(450)
    following = page.locator("#dock .legal").first
    if how == "Enter":
        page.keyboard.press("Enter")
        following.press("Enter")  # even if it had the focus
    else:
        box = following.bounding_box()
        page.mouse.click(box["x"] + 10, box["y"] + 20)
    page.clock.run_for(SECOND)
    if how == "Enter":
        following.blur()
    with page.expect_response("**/opinion"):  # by when any move would have been sent
        page.keyboard.press("h")
    return sent


@pytest.mark.parametrize("how", ["Enter", "tap"])
def test_a_double_press_on_next_round_does_not_bid(serve, connect, sit_at, how):
    url = serve(rules=make_rules(hand_sizes=[1] * 5))
    seat = Seat(connect(url)).play_until(lambda scene: scene["phase"] == "scored" and scene["dealer"] == 2)
    page = sit_at(f"{url}#match/{seat.id}")
    assert len(press_twice(page, "#choices .primary", how)) == 1
    expect(page.locator("[data-seat='0'] .tally")).to_have_text("No bid yet")
    page.locator("#choices .legal").last.click()
    expect(page.locator("[data-seat='0'] .tally")).to_have_text("Bid 1")


@pytest.mark.parametrize("how", ["Enter", "tap"])
def test_a_double_press_on_a_winning_card_does_not_lead(url, saves, sit_at, how):
    game = dealt("oh_hell", "AH KH QH | 2H 3H 4H", "2S", 0, ["bid 0", "bid 0", "2H"])
    page = sit_at(url + saved(saves, game))
    assert len(press_twice(page, "#hand [data-move='AH']", how)) == 1
    assert cards_in(page, "#hand") == ["QH", "KH"]
    expect(page.locator("#prompt")).to_have_text("Your turn to lead")


def test_the_keyboard_asks_for_a_hint_bids_and_plays(open_page, url, saves):
    page = open_page(url + saved(saves, dealt("oh_hell", "AH KH QH | 2H 3H 4H", "2S", 1)))
    page.wait_for_selector(YOUR_MOVE)
    page.keyboard.press("h")
    expect(page.locator("#opinion h2")).to_contain_text("random would bid")
    assert page.locator("#opinion li").count() == page.locator("#choices .legal").count()
    page.locator("#pace").focus()
    for key in ("PageUp", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[data-seat='0'] .tally")).to_contain_text("Bid 1")
    expect(page.locator("#pace")).to_have_value("Instant")

    page.wait_for_selector("#dock:not(.held) #hand .legal")
    for key in ("Enter", "ArrowRight", "ArrowLeft", "Enter"):  # with a choice to make, Enter alone makes none
        page.keyboard.press(key)
    expect(page.locator("#hand [data-card]")).to_have_count(2)
    assert cards_in(page, "#hand") == ["QH", "KH"]


@pytest.mark.parametrize("button", ["#dock .legal", "#hint"])
def test_a_tab_that_fell_behind_says_so_and_catches_up(open_page, url, errors, button):
    ahead = open_page(url)
    sit_down(ahead)
    ahead.wait_for_selector(YOUR_MOVE)
    behind = open_page(ahead.url)
    behind.wait_for_selector(YOUR_MOVE)
    click_a_move(ahead)
    behind.locator(button).last.click()
    expect(behind.get_by_role("alert")).to_contain_text("that press did nothing")
    behind.wait_for_selector("#hand .legal")
    assert behind.inner_html("#felt") == ahead.inner_html("#felt")
    forgive_refusals(errors)


def test_next_round_in_a_tab_that_fell_behind_says_so(open_page, url, connect, errors):
    seat = Seat(connect(url), length="short").play_until(lambda scene: scene["phase"] == "scored")
    page = open_page(f"{url}#match/{seat.id}", animated=True)
    page.wait_for_selector(YOUR_MOVE)
    seat.play_until(lambda scene: scene["phase"] == "playing" and is_your_turn(scene))
    page.get_by_role("button", name="Next round").click()
    expect(page.locator("#news")).to_contain_text("This tab was behind the table")
    forgive_refusals(errors)


def test_a_dealer_at_the_keyboard_is_told_of_the_hook_and_of_a_card_that_must_wait(url, saves, sit_at):
    page = sit_at(url + saved(saves, dealt("oh_hell", "AH | 2H", "2S", 0, ["bid 1"])))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#detail")).to_contain_text("Enter bids 1. The dealer is on the hook")
    page.locator("#hand .card").click()
    expect(page.locator("#detail")).to_have_text("You cannot play a card until all have bid.")


def test_a_pass_says_that_it_draws_and_which_card(open_page, url, saves):
    game = Game("sevens", seed=0, num_players=2)
    while (game.current_player, game.legal_moves()) != (0, ["pass"]):
        game.step(game.legal_moves()[0])
    page = open_page(url + saved(saves, game), animated=True)
    expect(page.locator("#prompt")).to_have_text("No card fits, so pass and draw")
    expect(page.locator(YOUR_MOVE)).to_have_text("Pass and draw")
    click_a_move(page)
    game.step("pass")
    expect(page.locator("#detail")).to_contain_text(f"You drew {deck_of(game.rules).spoken(game.view(0).drawn[-1])}.")


def test_a_double_click_on_the_blocked_bid_gives_the_reason_and_moves_nothing(url, saves, sit_at):
    page = sit_at(url + saved(saves, dealt("oh_hell", "AH KH QH | 2H 3H 4H", "2S", 0, ["bid 1"])))
    for size in (DESKTOP, {"width": 1920, "height": 1080}, SMALL_PHONE, SIDEWAYS):
        page.set_viewport_size(size)
        page.locator("#hint").focus()
        before = places_of(page, "#dock button, #hand .card, #controls button")
        double_click(page, page.locator("#choices .barred"))
        expect(page.locator("#detail")).to_contain_text("You cannot bid 2: the dealer is on the hook")
        assert places_of(page, "#dock button, #hand .card, #controls button") == before
    assert position_in(saves / "mine.json").game.history == [(1, "bid 1")]


def test_the_dock_says_what_enter_would_do_now(url, saves, sit_at):
    page = sit_at(url + saved(saves, dealt("oh_hell", "AH KH QH | 2H 3H 4H", "2S", 0, ["bid 3"])))
    for key, words in [
        ("3", "Enter bids 3."),
        ("ArrowLeft", "Enter bids 2."),
        ("Shift+Tab", "Enter bids 1."),
        ("ArrowLeft", "You cannot bid 0"),
        ("3", "Enter bids 3."),
        ("Tab", "The dealer is on the hook"),
    ]:
        page.keyboard.press(key)
        assert page.text_content("#detail").startswith(words), key


def test_what_takes_the_place_of_a_pressed_control_ignores_the_second_press(url, saves, sit_at):
    page = sit_at(url + saved(saves, game_at("playing", "oh_hell")), PHONE)
    played = position_in(saves / "mine.json").turn
    page.keyboard.press("ArrowRight")
    page.evaluate("document.querySelector('#show-help').click()")  # as L does: the focus will go back to the card
    for _ in range(2):
        page.keyboard.press("Enter")
        pass_time(page, 450)
    assert (page.is_visible("#dialog"), position_in(saves / "mine.json").turn) == (False, played)

    page.get_by_role("link", name="New table").click()
    page.get_by_text("House rules", exact=True).click()
    pass_time(page, SECOND)
    double_click(page, page.locator("#form label:has([name=hook])"))  # without the hook, the switches move up
    assert page.locator("#form input:checked").evaluate_all("(boxes) => boxes.map((box) => box.name)") == []


def test_a_card_that_was_played_is_never_said_to_have_done_nothing(open_page, url, saves):
    page = open_page(url + saved(saves, dealt("oh_hell", "AH KH QH | 2H 3H 4H", "2S", 0, ["bid 0", "bid 0", "2H"])))
    page.wait_for_selector(YOUR_MOVE)
    page.evaluate(
        """() => {
            const real = fetch;
            window.fetch = (...request) => real(...request).then(() => {
                window.fetch = real;
                throw new TypeError("the answer is lost");
            });
        }"""
    )
    page.locator("#hand [data-move='AH']").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#prompt")).to_have_text("Your turn to lead")
    expect(page.locator("#messages > :visible")).to_have_count(0)

    page.wait_for_selector(YOUR_MOVE)
    page.evaluate("for (const id of ['[data-move=KH]', '#hint']) document.querySelector(id).click()")
    expect(page.locator("#hand .legal")).to_have_count(1)
    expect(page.locator("#messages > :visible")).to_have_count(0)
