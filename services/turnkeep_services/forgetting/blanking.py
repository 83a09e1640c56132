"""Erasing words from inside a turn. Pure. Offsets hold, so the spans of other facts stay right."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

BLANK = "█"

Span = tuple[int, int]


class SpanIndex:
    """Spans of one text, sorted so that a question about another span does not visit them all."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans)
        self._starts = [start for start, _ in self._spans]
        # At index n, the furthest end among the first n spans.
        self._reach = list(accumulate((end for _, end in self._spans), max, initial=-1))

    def overlaps(self, span: Span) -> bool:
        start, end = span
        return self._reach[bisect_left(self._starts, end)] > start

    def covers(self, span: Span) -> bool:
        start, end = span
        return self._reach[bisect_right(self._starts, start)] >= end

    def covers_more_than(self, span: Span) -> bool:
        start, end = span
        return self.covers((start - 1, end)) or self.covers((start, end + 1))

    def list_inside(self, span: Span) -> list[Span]:
        """List the spans that lie within this one and are shorter."""
        start, end = span
        starting = self._spans[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [other for other in starting if other[1] <= end and other != span]


def blanked(
    text: str,
    erased: Iterable[Span],
    kept: Iterable[Span] = (),
    always: Iterable[Span] = (),
    never: Iterable[Span] = (),
) -> str:
    """A kept span that lies inside an erased one is another fact's source, and is spared.

    The spans in `always` are blanked even there. Those in `never` are not blanked at all.
    """
    sources = SpanIndex(kept)
    gone = _list_offsets(always)
    for span in set(erased):
        gone |= _list_offsets([span]) - _list_offsets(sources.list_inside(span))
    gone -= _list_offsets(never)
    return "".join(BLANK if at in gone else character for at, character in enumerate(text))


def _list_offsets(spans: Iterable[Span]) -> set[int]:
    return {at for start, end in spans for at in range(start, end)}


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
