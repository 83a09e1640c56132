"""Keeps parts of a turn from being shown. Unlike an erasure, this changes nothing that is stored."""

from collections.abc import Iterable

WITHHELD = "[…]"


def withhold(content: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace each span with `[…]`, or return "" if that leaves no word.

    Spans that overlap or touch become one. A text that no span reaches is returned as it is.
    """
    kept: list[str] = []
    position = 0
    for start, end in sorted(spans):
        start, end = max(start, 0), min(end, len(content))
        if start >= end:
            continue
        if start > position or not kept:
            kept.append(content[position:start])
        position = max(position, end)
    if not kept:
        return content
    kept.append(content[position:])
    if not any(character.isalnum() for piece in kept for character in piece):
        return ""
    return WITHHELD.join(kept)
