"""What a person does at the page."""

from playwright.sync_api import expect

YOUR_MOVE = "#dock:not(.held) :is(.legal, button.primary)"
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 664}
SMALL_PHONE = {"width": 320, "height": 568}
SIDEWAYS = {"width": 568, "height": 320}
SECOND = 1000
# `answered()` gives the number of requests so far, once the page has had its turn to act on every answer.
COUNT_REQUESTS = """{
    const [real, requests] = [fetch, []];
    const nextTask = () => new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel(); // not a timer, since time is stopped
        port1.onmessage = resolve;
        port2.postMessage(null);
    });
    const read = async (response) => {
        const text = await response.text();
        return { ok: response.ok, status: response.status, text: async () => text, json: async () => JSON.parse(text) };
    };
    window.fetch = (...request) => requests[requests.push(real(...request).then(read)) - 1];
    window.answered = async () => {
        let count;
        while (count !== requests.length) {
            count = requests.length;
            await Promise.allSettled(requests);
            await nextTask();
        }
        return count;
    };
}"""


def pass_time(page, milliseconds):
    """For a page whose time is stopped. Before and after, the server answers and the bots make their moves."""

    def settle():
        before, now = None, page.evaluate("answered()")
        while now != before:
            page.clock.run_for(1)
            before, now = now, page.evaluate("answered()")

    settle()
    if milliseconds:
        page.clock.run_for(milliseconds)
        settle()


def centre_of(locator):
    locator.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(page, locator, gap=450):
    """Slow enough for the page to have changed under the mouse. Time must be stopped."""
    point = centre_of(locator)
    for wait in (gap, SECOND):
        page.mouse.click(*point)
        pass_time(page, wait)


def places_of(page, selector):
    """Where each control lies in the window."""
    return page.locator(selector).evaluate_all(
        """(controls) => controls.map((control) => control.getBoundingClientRect())
            .map(({ x, y, width }) => [x, y, width].map(Math.round))"""
    )


def choose(page, name, label):
    with page.expect_response("**/form"):
        field = page.wait_for_selector(f"[name={name}]")
        field.select_option(label=label)
    field.wait_for_element_state("hidden")  # the answer redraws the form


def switch(page, label):
    box = page.locator("#form").get_by_label(label).element_handle()
    box.click()
    box.wait_for_element_state("hidden")  # the answer redraws the form


def sit_down(page, button="Sit down", **fields):
    for name, label in fields.items():
        choose(page, name, label)
    page.get_by_role("button", name=button).click()
    expect(page.locator("#felt .seat").first).to_be_visible()


def click_a_move(page):
    """Clicks the first thing that can be done, with the mouse, and waits for the table to be redrawn."""
    # Playwright's own click and waits poll slowly, which adds up over the hundred clicks of a match.
    x, y = page.evaluate(
        """(selector) => {
            window.pressed = document.querySelector(selector);
            pressed.scrollIntoView({ block: "nearest" });
            const box = pressed.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        YOUR_MOVE,
    )
    page.mouse.click(x, y)
    wait_for_the_next_move(page)


def wait_for_the_next_move(page):
    """The script's `pressed` holds the button of the last one."""
    page.wait_for_function(
        "(selector) => !pressed.isConnected && !!document.querySelector(selector)",
        arg=f"{YOUR_MOVE}, #standing .winner",
    )


def click_until(page, selector):
    page.wait_for_selector(YOUR_MOVE)
    while not page.evaluate("(selector) => !!document.querySelector(selector)", selector):
        click_a_move(page)


def cards_in(page, selector):
    return page.locator(f"{selector} [data-card]").evaluate_all("(cards) => cards.map((card) => card.dataset.card)")


def left_edge(page, seat):
    return page.locator(f"[data-seat='{seat}']").bounding_box()["x"]


def downloaded(page):
    if page.context.browser.browser_type.name == "firefox":  # which does not report a page's first download
        page.evaluate("Object.assign(document.createElement('a'), { href: 'icon.svg', download: '' }).click()")
    with page.expect_download(lambda download: download.suggested_filename.endswith(".jsonl")) as download:
        page.get_by_role("button", name="Download").click()
    return download.value.path()


def open_file(page, name, content):
    page.wait_for_selector("#record-file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def forgive_refusals(errors):
    """Chromium logs every response that is not a success as an error."""
    errors[:] = [error for error in errors if "Failed to load resource" not in error]
