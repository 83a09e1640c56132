"""The sentences of a turn that are about a phrase: those that hold it, and those that go on from them. Pure."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from turnkeep_services.forgetting.blanking import Span, SpanIndex
from turnkeep_services.forgetting.continuation import goes_on
from turnkeep_services.language import names, search_terms, wordlists

_SENTENCE = re.compile(r"(?:[^.!?。！？\n]|[.!?](?=\S))+")
_ABBREVIATIONS = wordlists.words("discourse", "abbreviations") | wordlists.words("discourse", "company_abbreviations")
_CHARS_BESIDE = 12


class Passage(NamedTuple):
    holding: list[Span]
    following: list[Span]


def find_passage(text: str, hits: Iterable[Span]) -> Passage:
    """Find the sentences with a hit, and after each the ones that go on about it, to the end of the paragraph."""
    wanted = SpanIndex(hits)
    passage = Passage([], [])
    said: set[str] = set()
    last_end = None
    for start, end in _split_sentences(text):
        sentence = text[start:end]
        if wanted.overlaps((start, end)):
            passage.holding.append((start, end))
        elif last_end is not None and goes_on(sentence, said, text.count("\n", last_end, start)):
            passage.following.append((start, end))
        else:
            said, last_end = set(), None
            continue
        said.update(search_terms.query_terms(sentence))
        last_end = end
    return passage


def _split_sentences(text: str) -> list[Span]:
    spans: list[Span] = []
    for found in _SENTENCE.finditer(text):
        if found[0].isspace():
            continue
        if spans and _is_after_abbreviation(text, spans[-1][1], found.start()):
            spans[-1] = (spans[-1][0], found.end())
        else:
            spans.append(found.span())
    return spans


def _is_after_abbreviation(text: str, end: int, start: int) -> bool:
    """Whether the full stop between these offsets is that of "Dr." or "Inc.", and ends no sentence."""
    words = text[max(0, end - _CHARS_BESIDE) : end].lower().split()
    if text[end:start] != "." or not words or words[-1] not in _ABBREVIATIONS:
        return False
    opening = text[start : start + _CHARS_BESIDE].lstrip()[:1]
    return words[-1] in names.TITLES or opening.islower() or opening.isdigit()
