"""The page in a real browser. Any console error, or any request to another site, fails a test.

`OHHELL_BROWSER=firefox` runs them in Firefox, which needs playwright 1.62: 1.66 sends a command that Firefox 153 lacks.
"""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from cli.table.browsing import COUNT_REQUESTS, DESKTOP, SECOND, pass_time
from cli.table.serving import PATIENCE, client_of, serving

BROWSER = os.environ.get("OHHELL_BROWSER", "chromium")
PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox", "firefox-esr")}
NO_MOTION = {"ui.prefersReducedMotion": 1}
NO_SHORT_WAITS = "{ const real = setTimeout; setTimeout = (work, ms) => real(work, ms < 1000 ? 0 : ms); }"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, PROGRAMS[BROWSER])), None)
    if path is None:
        stop = pytest.fail if os.environ.get("OHHELL_REQUIRE_BROWSER") == "1" else pytest.skip
        stop(f"the browser tests need {BROWSER} on PATH")
    with sync_playwright() as playwright:
        settings = {"executable_path": path, "timeout": PATIENCE * 1000}
        if BROWSER == "firefox":  # the channel is for Firefox as Mozilla builds it, and not Playwright's own
            yield playwright.firefox.launch(channel="moz-firefox", firefox_user_prefs=NO_MOTION, **settings)
        else:
            yield playwright.chromium.launch(args=["--disable-gpu"], **settings)


@pytest.fixture
def errors():
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def saves(tmp_path):
    return tmp_path / "saves"


@pytest.fixture
def servers():
    with ExitStack() as servers:
        yield servers


@pytest.fixture
def serve(servers, saves):
    """Starts a server for this test alone, so that its deals do not depend on the other tests."""

    def serve(*agents, **settings):
        return servers.enter_context(serving(*agents or ("random", "cli.table.bots:Valuing"), saves=saves, **settings))

    return serve


@pytest.fixture
def url(serve):
    return serve()


@pytest.fixture
def connect(servers):
    return lambda url: servers.enter_context(client_of(url))


@pytest.fixture
def open_page(browser, errors, servers):
    """Asks for `servers` so that the pages close before their server does."""
    context = browser.new_context(reduced_motion="reduce", device_scale_factor=0.5)  # less to paint
    context.set_default_timeout(PATIENCE * 1000)
    context.add_init_script("if (location.host) localStorage.pace ??= 'Instant'")
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    context.on("weberror", lambda fault: errors.append(fault.error.stack or fault.error.message))

    def open_page(url, size=DESKTOP, *, stops_time=False, animated=False):
        """With `stops_time`, time passes only by `page.clock.run_for`, however slow the machine is."""
        page = context.new_page()
        page.set_viewport_size(size)
        page.add_init_script(path=Path(__file__).with_name("layout.js"))
        if animated:
            page.emulate_media(reduced_motion="no-preference")
        if stops_time:
            page.add_init_script(COUNT_REQUESTS)
            page.clock.install(time=0)
            page.clock.pause_at(10**6)
        else:
            page.add_init_script(NO_SHORT_WAITS)
        page.on("request", lambda request: request.url.startswith(urljoin(url, "/")) or errors.append(request.url))
        page.goto(url)
        return page

    yield open_page
    context.close()


@pytest.fixture
def sit_at(open_page):
    """Opens a match with time stopped, once the table takes presses."""

    def sit_at(address, size=DESKTOP):
        page = open_page(address, size, stops_time=True, animated=True)
        page.wait_for_selector("#felt .seat")
        pass_time(page, SECOND)
        return page

    return sit_at
