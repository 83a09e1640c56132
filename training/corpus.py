"""Reads the corpus, and splits it into the lines to train on, to tune thresholds on and to report on."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

FOLDER = Path(__file__).with_name("corpus")

Split = Literal["train", "tune", "test"]

_PART = re.compile(r"(?P<label>[a-z]+)(?P<flag>[~+]?): (?P<text>.+)")
# Only this file marks what could stand in a public summary, so only there does a missing mark mean "private".
_FILE_WITH_PUBLIC_MARKS = "firms.txt"
_FILE_WITHOUT_PASSING_MARKS = "mixed.txt"


@dataclass(frozen=True)
class Part:
    label: str
    text: str
    passing: bool | None = None
    """This and `public` are None where the corpus does not say."""
    public: bool | None = None


@dataclass(frozen=True)
class Message:
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts)

    def spans(self) -> Iterator[tuple[Part, int, int]]:
        """Each part, with its start and end in the text."""
        start = 0
        for part in self.parts:
            yield part, start, start + len(part.text)
            start += len(part.text) + 1


@dataclass(frozen=True)
class Pair:
    earlier: str
    later: str
    outdated: bool


@dataclass(frozen=True)
class Bearing:
    question: str
    statement: str
    """It bears on the question."""


def split_of(line: str) -> Split:
    """Decided by the line's own text, so that adding lines moves no other line to another split."""
    bucket = int.from_bytes(hashlib.sha256(line.encode()).digest()[:4]) % 20
    if bucket == 0:
        return "tune"
    return "test" if bucket == 1 else "train"


def read_lines(kind: str, split: Split) -> Iterator[tuple[Path, str]]:
    for file in sorted((FOLDER / kind).glob("*.txt")):
        for line in file.read_text("utf-8").splitlines():
            if split_of(line) == split:
                yield file, line


def read_messages(split: Split) -> list[Message]:
    return [
        Message(tuple(_read_part(file, part) for part in line.split(" | ")))
        for file, line in read_lines("messages", split)
    ]


def read_pairs(split: Split) -> list[Pair]:
    pairs = []
    for file, line in read_lines("pairs", split):
        earlier, *laters = line.split(" | ")
        for written in laters:
            label, _, later = written.partition(": ")
            if label not in ("U", "S"):
                raise ValueError(f"{file.name}: {written!r} does not start with U: or S:")
            pairs.append(Pair(earlier, later, label == "U"))
    return pairs


def read_bearings(split: Split) -> list[Bearing]:
    lines = [line.split(" | ") for _, line in read_lines("bearing", split)]
    return [Bearing(question, statement) for statement, *questions in lines for question in questions]


def _read_part(file: Path, written: str) -> Part:
    if not (found := _PART.fullmatch(written)):
        raise ValueError(f"{file.name}: {written!r} does not start with a label and a colon")
    public = found["flag"] == "+" if file.name == _FILE_WITH_PUBLIC_MARKS else None
    passing = None if file.name == _FILE_WITHOUT_PASSING_MARKS else found["flag"] == "~"
    return Part(found["label"], found["text"].replace("\\n", "\n"), passing, public)
