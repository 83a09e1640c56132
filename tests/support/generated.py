"""Writes the files that are made from the code. The tests check that they are current."""

import json
import subprocess
from pathlib import Path

from turnkeep.api import app
from turnkeep_schemas import turns
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime

ROOT = Path(__file__).parents[2]


def settings_rows():
    for name, field in Settings.model_fields.items():
        default = "" if field.default in (None, "", [], {}) and field.default != 0 else f"`{field.default}`"
        yield f"| `TURNKEEP_{name.upper()}` | {default} | {field.description} |"


def write_settings_page():
    page = ROOT / "docs" / "settings.md"
    lines = page.read_text("utf-8").splitlines()
    rows = [at for at, line in enumerate(lines) if line.startswith("| `")]
    page.write_text("\n".join([*lines[: rows[0]], *settings_rows(), *lines[rows[-1] + 1 :]]) + "\n", "utf-8")


def write_typescript_types(package):
    document = json.dumps(app.create(Runtime(Settings())).openapi())
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--no-audit"], cwd=package, check=True)
    subprocess.run(["npm", "run", "--silent", "generate"], cwd=package, input=document, text=True, check=True)


if __name__ == "__main__":
    write_settings_page()
    (ROOT / "docs" / "turn.schema.json").write_text(json.dumps(turns.json_schema(), indent=2) + "\n", "utf-8")
    write_typescript_types(ROOT / "clients" / "typescript")
