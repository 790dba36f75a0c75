"""The page in real Chromium. Any console error, or any request to another site, fails a test."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from cli.table.browsing import DESKTOP
from cli.table.serving import PATIENCE, client_of, serving

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NO_SHORT_WAITS = "{ const real = setTimeout; setTimeout = (work, ms) => real(work, ms < 1000 ? 0 : ms); }"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("OHHELL_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("the browser tests need Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"], timeout=PATIENCE * 1000)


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
    context.on("weberror", lambda fault: errors.append(fault.error.stack))

    def open_page(url, size=DESKTOP, *, stops_time=False):
        """With `stops_time`, time passes only by `page.clock.run_for`, however slow the machine is."""
        page = context.new_page()
        page.set_viewport_size(size)
        if stops_time:
            page.clock.install(time=0)
            page.clock.pause_at(10**6)
        else:
            page.add_init_script(NO_SHORT_WAITS)
        page.on("request", lambda request: request.url.startswith(url.split("#")[0]) or errors.append(request.url))
        page.goto(url)
        return page

    yield open_page
    context.close()
