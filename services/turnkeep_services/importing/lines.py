"""JSON Lines of turns, read one line at a time."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.turns import Turn
from turnkeep_services.intake import identity, parsing

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True)
class Record:
    place: str
    """Where in the file, for a person to find it."""
    turn: Turn | None = None
    problem: str = ""


def _encoding(start: bytes) -> str:
    if marked := next((name for mark, name in _MARKS.items() if start.startswith(mark)), None):
        return marked
    # JSON begins with an ASCII character, so UTF-16 without a mark shows by its zero byte.
    return "utf-16-le" if start[1:2] == b"\0" else "utf-16-be" if start[:1] == b"\0" else "utf-8-sig"


def read(file: IO[bytes]) -> Iterator[Record]:
    """Turns come with ids, derived from the lines before where they have none, so a second run adds nothing."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    encoding = _encoding(buffered.peek(4)[:4])
    text = io.TextIOWrapper(buffered, encoding, errors="surrogateescape" if encoding == "utf-8-sig" else "replace")
    transcript = identity.Transcript()
    for number, line in enumerate(text, 1):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            turn = parsing.to_turn(parsing.parse_json(line.encode(errors="surrogateescape")))
        except InvalidInput as error:
            yield Record(f"line {number}", problem=str(error))
        else:
            chained = transcript.name(turn)
            yield Record(f"line {number}", turn.model_copy(update={"id": identity.name(turn) if turn.at else chained}))
