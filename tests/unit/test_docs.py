import re

import pytest

from tests.support.generated import ROOT, settings_rows


def test_the_settings_page_says_what_the_code_says():
    page = (ROOT / "docs" / "settings.md").read_text("utf-8").splitlines()
    assert [line for line in page if line.startswith("| `")] == list(settings_rows())


def find_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in find_anchors(target)), f"{path}#{anchor}"
