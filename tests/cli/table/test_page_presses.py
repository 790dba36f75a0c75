"""No move is made that was not meant."""

import pytest
from playwright.sync_api import expect

from cli.table.browsing import YOUR_MOVE, cards_in, click_a_move, forgive_refusals, sit_down
from cli.table.serving import Seat, dealt, is_your_turn, saved
from ohhell_env import make_rules

SECOND = 1000


@pytest.fixture
def sit_at(open_page):
    """Opens a match with time stopped, once the table takes presses."""

    def sit_at(address):
        page = open_page(address, stops_time=True)
        page.wait_for_selector("#felt .seat")
        page.clock.run_for(SECOND)
        return page

    return sit_at


@pytest.mark.parametrize(
    ("cards", "typed", "bid"), [(13, "10", 10), (13, "12", 12), (10, "12", None), (10, "123", None)]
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
