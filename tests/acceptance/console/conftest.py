import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, sign_in

LIFE = {
    "2023-02-11": "🌍 Hello! I live in Lisbon.",
    "2024-06-03": "I moved to Oslo.",
    "2024-06-04": "My sister Anna works at Norvik Labs.",
    "2024-06-05": "Norvik Labs is a company in Bergen.",
}
WIDTHS = {"desktop": 1400, "phone": 390}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_widths"):
        metafunc.parametrize("width", WIDTHS.values(), ids=list(WIDTHS))


@pytest.fixture
def width():
    return WIDTHS["desktop"]


@pytest.fixture
def page(system, browser, width):
    """No page may throw, or ask another host for anything. Each question is answered with yes."""
    context, wrong = browser.new_context(viewport={"width": width, "height": 900}), []
    opened, url = context.new_page(), system.exports["TURNKEEP_URL"]
    opened.set_default_timeout(15_000)
    opened.on("pageerror", lambda error: wrong.append(error))
    opened.on("request", lambda request: request.url.startswith((url, "blob:")) or wrong.append(request.url))
    opened.on("dialog", lambda dialog: dialog.accept())
    yield opened
    opened.unroute_all(behavior="ignoreErrors")
    context.close()
    assert wrong == []


@pytest.fixture
def visit(system, page, client, user):
    """Publish a short life and these further turns, and open a tab of the console."""

    def open_tab(tab, *more, key=None):
        client.publish(user, [*({"content": text, "at": at} for at, text in LIFE.items()), *more])
        system.drain(user)
        sign_in(page, system.exports["TURNKEEP_URL"], key or system.exports["TURNKEEP_API_KEY"], user)
        page.get_by_role("link", name=tab, exact=True).click()
        return page

    return open_tab
