import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    if not (program := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


def sign_in(page, url, key, user):
    page.goto(url)
    page.get_by_label("API key").fill(key)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("User").fill(user)
    page.get_by_label("User").press("Enter")


def place_of(page, name):
    """Where the graph has drawn a node, in the page."""
    return page.locator(".canvas").evaluate(
        """(canvas, name) => {
            const at = canvas._cyreg.cy.nodes().filter((node) => node.data("name") === name)[0].renderedPosition();
            const frame = canvas.getBoundingClientRect();
            return [frame.left + at.x, frame.top + at.y];
        }""",
        name,
    )
