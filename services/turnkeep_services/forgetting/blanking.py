"""Erasing words from inside a turn. Pure. Offsets hold, so the spans of other facts stay right."""

import re
from collections.abc import Iterable

BLANK = "█"

Span = tuple[int, int]

_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|[.!?](?=\S))+")


def blanked(text: str, erased: Iterable[Span], kept: Iterable[Span] = (), always: Iterable[Span] = ()) -> str:
    """A kept span that lies inside an erased one is another fact's source, and is spared."""
    kept = list(kept)
    gone = {at for start, end in always for at in range(start, end)}
    for start, end in erased:
        inside = [
            (first, last) for first, last in kept if start <= first and last <= end and (first, last) != (start, end)
        ]
        gone |= set(range(start, end)) - {at for first, last in inside for at in range(first, last)}
    return "".join(BLANK if at in gone else character for at, character in enumerate(text))


def sentences_with(pattern: re.Pattern[str], text: str) -> list[Span]:
    hits = [found.span() for found in pattern.finditer(text)]
    spans = [sentence.span() for sentence in _SENTENCE.finditer(text)] if hits else []
    return [(start, end) for start, end in spans if any(start < last and first < end for first, last in hits)]


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
