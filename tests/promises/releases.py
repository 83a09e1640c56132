"""The recorded releases. `record.py` says what each folder holds."""

import json
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "fixtures" / "releases"


@dataclass(frozen=True)
class Release:
    name: str

    def path(self, file):
        return FOLDER / self.name / file

    def read(self, file):
        return json.loads(self.path(file).read_text("utf-8"))

    def write(self, file, value):
        self.path(file).write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


RELEASES = [Release(folder.name) for folder in sorted(FOLDER.glob("*/"))]
