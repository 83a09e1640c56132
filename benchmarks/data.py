"""Reads a folder of `turns.jsonl` and `questions.jsonl`, and makes larger histories from its turns."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count, islice
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def read(folder: Path, name: str) -> list[Record]:
    return read_file(folder / f"{name}.jsonl")


def read_file(file: Path) -> list[Record]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def history(turns: list[Record], user: str, size: int) -> list[Record]:
    """`size` turns for one user: all of these, again and again, each time in new conversations a year on."""

    def repeated() -> Iterator[Record]:
        for lap in count():
            for turn in turns:
                at = datetime.fromisoformat(turn["at"]) + timedelta(days=365 * (lap - 8))
                names = {field: f"{lap}/{turn['user']}/{turn[field]}" for field in ("id", "conversation")}
                yield turn | names | {"user": user, "at": at.isoformat()}

    return list(islice(repeated(), size))


def found_share(question: Record, found: list[str]) -> float:
    """The share of the question's evidence among the first ten."""
    return len(set(found[:10]) & set(question["evidence"])) / len(question["evidence"])
