import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.support.system import eventually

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
    page.locator(".stage").scroll_into_view_if_needed()
    return page.locator(".canvas").evaluate(
        """(canvas, name) => {
            const at = canvas._cyreg.cy.nodes().filter((node) => node.data("name") === name)[0].renderedPosition();
            const frame = canvas.getBoundingClientRect();
            return [frame.left + at.x, frame.top + at.y];
        }""",
        name,
    )


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def press(where, label):
    where.get_by_role("button", name=label, exact=True).click()


def open_item(page, kind, key):
    page.evaluate("address => { location.hash = address; }", f"#/{kind}/{key}")


class HeldRequests:
    """Keeps the matching requests waiting, until `release`."""

    def __init__(self, page, pattern):
        self.page, self.waiting, self.is_holding = page, [], True
        page.route(
            re.compile(pattern), lambda route: self.waiting.append(route) if self.is_holding else route.continue_()
        )

    def wait_for_one(self):
        eventually(lambda: self.page.wait_for_timeout(20) or self.waiting, 15)

    def release(self):
        """Let them through, and give the page time to act on their replies."""
        self.is_holding = False
        for route in self.waiting:
            with self.page.expect_response(lambda reply, sent=route.request: reply.request is sent):
                route.continue_()
        self.page.wait_for_timeout(300)


def fail_once(page, pattern, status=503, detail="Postgres is away."):
    page.route(re.compile(pattern), lambda route: route.fulfill(status=status, json={"detail": detail}), times=1)
