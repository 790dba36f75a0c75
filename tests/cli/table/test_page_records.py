"""Records, the coach and advice for a real table, in the browser."""

import pytest
from playwright.sync_api import expect

from cli.table.browsing import DESKTOP, PHONE, cards_in, forgive_refusals, open_file
from cli.table.serving import Seat, is_over
from ohhell_env import Game, load_agent, make_rules, make_view
from ohhell_env.records.record import record_line
from pages import ROOT


def test_stepping_through_a_record(open_page, url, tmp_path):
    game = Game("oh_hell", seed=1, num_players=3, hand_sizes=[2, 2], hook=False)
    while not game.is_over:
        game.step(game.legal_moves()[0])
    markup = "<img src=x onerror=alert(1)>"
    lines = [record_line(Game("sevens", seed=0)), record_line(game, [markup, "Zoë", "Zoë"])]
    (tmp_path / "games.jsonl").write_text("\r\n".join(lines), "utf-16")

    page = open_page(url)
    page.wait_for_selector("#record-file").set_input_files(tmp_path / "games.jsonl")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("#title")).to_have_text("Sevens")
    page.go_back()
    page.get_by_label("The file holds 2 matches").fill("2")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator("[data-seat='0'] .player")).to_have_text(markup)
    assert page.locator("#sheet thead th").all_text_contents()[2:] == ["Zoë 1", "Zoë 2"]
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
    open_file(page, "table.png", (ROOT / "docs" / "images" / "table.png").read_bytes())
    expect(page.get_by_role("alert")).to_contain_text("table.png is not a file of records")
    expect(page.locator("#which-match")).to_be_hidden()
    open_file(page, "cut.jsonl", record_line(Game("sevens", seed=0))[:-9].encode())
    expect(page.get_by_role("alert")).to_contain_text("ends in the middle")
    page.goto(f"{url}#match/gone")
    expect(page.get_by_role("alert")).to_contain_text("is closed")
    page.get_by_role("link", name="New table").click()
    expect(page.get_by_role("button", name="Play Oh Hell")).to_be_visible()
    forgive_refusals(errors)


@pytest.mark.parametrize("control", ["#adviser", "#scrubber"])
def test_the_keys_steer_the_game_after_a_control_was_used(open_page, url, connect, control):
    game = Game("oh_hell", seed=1, hand_sizes=[2, 2, 2])
    while not game.is_over:
        game.step(game.legal_moves()[0])
    page = open_page(f"{url}#review/{connect(url).post('reviews', content=record_line(game)).json()['id']}")
    expect(page.locator("#heading")).to_contain_text("Round 1 of 3")
    for key, turn in [("ArrowRight", 1), ("PageDown", 13), ("ArrowLeft", 12), ("PageUp", 0)]:
        page.locator(control).focus()
        page.keyboard.press(key)
        page.wait_for_url(f"**/{turn}")
        expect(page.locator("#adviser")).to_have_value("random")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_after_a_match_each_costly_move_leads_to_its_position(open_page, serve, connect, size):
    url = serve(rules=make_rules(hand_sizes=[4, 5, 4, 5]))
    seat = Seat(connect(url)).play_until(is_over)
    page = open_page(f"{url}#match/{seat.id}", size)
    if size is PHONE:
        page.get_by_role("button", name="Your costliest moves").click()
    expect(page.locator("#costs a")).to_have_count(5)
    expect(page.locator("#costs")).to_contain_text("Estimates")
    costs = seat.post("costs").json()["moves"]
    assert [each["cost"] for each in costs] == sorted((each["cost"] for each in costs), reverse=True)

    page.locator("#costs a").nth(1).click()
    expect(page.locator("#detail")).to_contain_text("It was better to")
    expect(page.locator("#heading")).to_contain_text(costs[1]["heading"])
    expect(page.locator("#prompt")).to_contain_text("You will")
    position = seat.post("review/scene", turn=costs[1]["turn"]).json()
    assert (position["next_move"], position["seats"][0]["cards"]) == (costs[1]["move"], cards_in(page, "#hand"))


def test_advice_for_a_real_table(open_page, serve):
    page = open_page(serve("heuristic"))
    page.get_by_role("link", name="Advice for a real table").click()
    expect(page.locator("#typed-status")).to_contain_text("Enter your hand")
    page.get_by_label("Your hand").fill("5s K♠")
    expect(page.locator("#typed-status")).to_contain_text("The turned card is missing")
    page.get_by_role("button", name="Turned", exact=True).click()
    page.get_by_role("button", name="2♠").click()
    view = make_view(seat=0, dealer=3, hand=["5S", "KS"], turned="2S")
    expect(page.locator("#opinion h2")).to_have_text(
        f"heuristic would {view.rules.moves[load_agent('heuristic').choose(view)]}"
    )

    page.locator("#choices [data-move='bid 1']").click()
    expect(page.locator("#typed-status")).to_contain_text("Player 2 is next")
    page.get_by_label("moves so far").fill("1 0 0 1")
    expect(page.locator("#typed-status")).to_contain_text("player 4 cannot bid 1")
    page.get_by_role("button", name="Undo").click()
    page.locator("#picker").get_by_role("button", name="bid 0").click()
    page.reload()
    expect(page.locator("#opinion h2")).to_contain_text("heuristic would play the")
    assert cards_in(page, "#hand") == ["5S", "KS"]
