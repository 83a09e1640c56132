from tests.support.generated import ROOT, settings_rows


def test_the_settings_page_says_what_the_code_says():
    page = (ROOT / "docs" / "settings.md").read_text("utf-8").splitlines()
    assert [line for line in page if line.startswith("| `")] == list(settings_rows())
