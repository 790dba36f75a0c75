"""What a person does at the page."""

from playwright.sync_api import expect

YOUR_MOVE = "#dock:not(.held) :is(.legal, button.primary)"
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 664}


def choose(page, name, label):
    with page.expect_response("**/api/form"):
        field = page.wait_for_selector(f"[name={name}]")
        field.select_option(label=label)
    field.wait_for_element_state("hidden")  # the answer redraws the form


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
            window.clicked = document.querySelector(selector);
            clicked.scrollIntoView({ block: "nearest" });
            const box = clicked.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        YOUR_MOVE,
    )
    page.mouse.click(x, y)
    page.wait_for_function(
        "(selector) => !clicked.isConnected && !!document.querySelector(selector)",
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
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return download.value.path()


def open_file(page, name, content):
    page.wait_for_selector("#record-file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def forgive_refusals(errors):
    """Chromium logs every response that is not a success as an error."""
    errors[:] = [error for error in errors if "Failed to load resource" not in error]
