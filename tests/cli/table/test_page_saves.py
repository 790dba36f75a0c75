"""Saved matches, in the browser."""

import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from cli.table.browsing import (
    DESKTOP,
    SIDEWAYS,
    SMALL_PHONE,
    YOUR_MOVE,
    click_a_move,
    click_until,
    forgive_refusals,
    sit_down,
)
from cli.table.serving import saved
from ohhell_env import Game


@contextmanager
def running(saves, port, *flags):
    """A server in a process of its own, which is killed at the end."""
    command = [sys.executable, "-m", "ohhell_cli", "serve", "random", "--no-open", "--saves", saves, "--port", port]
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
        finally:
            process.kill()


def test_a_match_survives_a_killed_server(open_page, saves, errors):
    with running(saves, "0", "--game", "wizard", "--rule", "hand_sizes=1,3,1") as address:
        page = open_page(address[0])
        sit_down(page)
        click_until(page, "#sheet tbody tr")
        click_until(page, "#hand .legal")
        before = [page.inner_html(part) for part in ("#felt", "#dock", "#sheet")]
    page.locator("#hand .legal").last.click()
    expect(page.get_by_role("alert")).to_contain_text("the server does not answer")

    with running(saves, address[1]):
        page.reload()
        page.wait_for_selector(YOUR_MOVE)
        assert [page.inner_html(part) for part in ("#felt", "#dock", "#sheet")] == before
        page.get_by_role("link", name="New table").click()
        expect(page.locator("#open-matches li")).to_contain_text(["Wizard · Round 2 of 3"])
        page.get_by_role("link", name="Resume").click()
        click_until(page, "#standing .winner")
        page.get_by_role("link", name="New table").first.click()
        expect(page.locator("#finished-matches li")).to_have_count(1)
        expect(page.locator("#open-matches li")).to_have_count(0)
    forgive_refusals(errors)


def test_a_damaged_match_is_named_and_can_be_removed(open_page, url, saves):
    saved(saves, Game("pocha", seed=0), "my copy #2")
    (saves / "torn.json").write_text('{"version": 1, "se')
    page = open_page(url)
    expect(page.locator("#saves .problem")).to_contain_text("torn.json is damaged")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.locator("#saves li:not(.problem)").get_by_label("Remove").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#saves .problem").get_by_label("Remove").click()
    expect(page.locator("#saves li")).to_have_count(1)
    page.get_by_role("link", name="Resume").click()
    page.wait_for_selector(YOUR_MOVE)
    click_a_move(page)
    assert [path.name for path in saves.iterdir()] == ["my copy #2.json"]


def test_a_match_that_cannot_be_saved_says_so_for_as_long_as_that_lasts(open_page, url, saves):
    saves.write_text("a file, where the folder should be")
    page = open_page(url)
    sit_down(page)
    click_until(page, "#hand .legal")
    expect(page.get_by_role("alert")).to_contain_text("This match is not being saved")
    saves.unlink()
    click_a_move(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    assert len(list(saves.iterdir())) == 1


def test_many_saved_matches_leave_play_in_view_and_remove_names_its_match(open_page, url, saves):
    for number in range(12):
        saved(saves, Game(seed=0), f"copy {number}")
    saved(saves, Game("pocha", seed=0, teams=2), "pocha")
    page = open_page(url)
    expect(page.locator("#open-matches li")).to_have_count(13)
    for size in (DESKTOP, SMALL_PHONE, SIDEWAYS):
        page.set_viewport_size(size)
        box = page.get_by_role("button", name="Play Oh Hell").bounding_box()
        assert box["y"] + box["height"] <= size["height"]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.get_by_role("button", name="Remove Pocha · Round 1").click()
    expect(page.locator("#open-matches li")).to_have_count(12)
    assert re.search(r"Pocha · Round 1 of \d+\nYou and Cleo\s0 · Bruno and Dario\s0\n.*\d:\d\d", asked[0])
    assert not (saves / "pocha.json").exists()


def test_a_table_with_a_token_is_played_from_its_whole_address_only(open_page, serve, errors):
    url = serve(token="sesame")
    page = open_page(url)
    expect(page.locator("body")).to_contain_text("this table needs its token")
    page.goto(f"{url}?token=sesame")
    sit_down(page)
    page.goto(page.url.replace("?token=sesame", ""))
    click_until(page, "#hand .legal")
    forgive_refusals(errors)
