"""Records and the coach, in the browser."""

import json

import pytest
from playwright.sync_api import expect

from cli.table.browsing import DESKTOP, PHONE, cards_in, downloaded, forgive_refusals, open_file
from cli.table.serving import Seat, is_over
from ohhell_env import Game, make_rules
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
    page.evaluate("history.back()")
    expect(page.get_by_label("The file holds 2 matches")).to_be_visible()
    page.get_by_label("The file holds 2 matches").press("ArrowUp")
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


def test_an_unfinished_match_opens_as_one_from_its_download_and_from_its_saved_file(open_page, serve, connect, saves):
    url = serve(rules=make_rules(hand_sizes=[1] * 5, teams=2))
    seat = Seat(connect(url)).play_until(lambda scene: len(scene["sheet"]) == 2 and scene["phase"] == "bidding")
    page = open_page(f"{url}#match/{seat.id}")
    download = downloaded(page).read_bytes()
    spread_out = json.dumps(json.loads((saves / f"{seat.id}.json").read_text()), indent=2).encode()
    for content, last_round in [(download, 2), (spread_out, 3)]:
        page.get_by_role("link", name="New table").click()
        open_file(page, "match.json", content)
        expect(page.locator("#heading")).to_contain_text("Round 1 of 5")
        assert page.locator("#teams b:not(.tally *)").all_text_contents() == ["You and Cleo", "Bruno and Dario"]
        expect(page.locator("[data-seat='1'] .player")).to_have_text("random")
        for _ in range(3):
            page.keyboard.press("PageDown")
        expect(page.locator("#detail")).to_have_text("The record stops here, with the match unfinished.")
        expect(page.locator("#heading")).to_contain_text(f"Round {last_round} of 5")
        assert page.locator("#standing .winner").count() == 0
