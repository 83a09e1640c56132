from pathlib import Path

from turnkeep_schemas.settings import Settings

ROOT = Path(__file__).parents[2]


def settings_rows():
    for name, field in Settings.model_fields.items():
        default = "" if field.default in (None, "", [], {}) and field.default != 0 else f"`{field.default}`"
        yield f"| `TURNKEEP_{name.upper()}` | {default} | {field.description} |"


def test_the_settings_page_says_what_the_code_says():
    page = (ROOT / "docs" / "settings.md").read_text("utf-8").splitlines()
    assert [line for line in page if line.startswith("| `")] == list(settings_rows())
