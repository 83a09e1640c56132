"""Finding a name or a phrase in text that is to be erased. Too wide a match destroys; too narrow a one leaks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from ahocorasick_rs import AhoCorasick, Implementation

from turnkeep_services.forgetting.blanking import BLANK, Span, SpanIndex
from turnkeep_services.forgetting.spelling import fold_spelling, map_offsets

# A letter of a script that puts spaces between words. Beside any other, as in "私はGoogleで", a word may begin or end.
_LETTER = re.compile(r"[^\W\d_\u02b9-\u02bc\u0e00-\u1dff\u2e80-\ufaff\ufe00-\uff20\uff5b-\U0003ffff]")
# The vowel or the last consonant of a Korean syllable that is written in parts.
_REST_OF_A_SYLLABLE = re.compile("[\u1160-\u11ff]")


class WholeWords:
    """Finds any number of wordings in one pass over a text: as whole words, however they are typed."""

    def __init__(self, wordings: Iterable[str]) -> None:
        folded = {fold_spelling(wording).strip() for wording in wordings} - {""}
        self._automaton = None
        if folded:
            self._automaton = AhoCorasick(folded, store_patterns=False, implementation=Implementation.ContiguousNFA)

    def spans(self, text: str) -> list[Span]:
        if self._automaton is None:
            return []
        hits = self._automaton.find_matches_as_indexes(fold_spelling(text), overlapping=True)
        if not hits:
            return []
        starts, ends = map_offsets(text)
        spans = sorted((starts[start], ends[end]) for _, start, end in hits if start in starts and end in ends)
        return [span for span in spans if _stands_alone(text, span)]

    def drop_covered(self, text: str, spans: list[Span]) -> list[Span]:
        """Return the spans, less those that are only a part of one of these wordings."""
        if not spans:
            return []
        longer = SpanIndex(self.spans(text))
        return [span for span in spans if not longer.covers_more_than(span)]


def _stands_alone(text: str, span: Span) -> bool:
    start, end = span
    before, after = text[max(0, start - 1) : start], text[end : end + 1]
    if _completes_a_letter(after):
        return False
    return not _are_joined(before, text[start]) and not _are_joined(text[end - 1], after)


def _completes_a_letter(character: str) -> bool:
    return bool(_REST_OF_A_SYLLABLE.match(character)) or _is_mark(character)


def _is_mark(character: str) -> bool:
    return bool(character) and unicodedata.category(character).startswith("M") and bool(fold_spelling(character))


def _are_joined(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word or one number."""
    if left.isdigit():
        return right.isdigit()
    ends_in_letter = bool(_LETTER.match(left)) or "\u0300" <= left <= "\u036f"
    return ends_in_letter and bool(_LETTER.match(right))


class Phrases:
    """Whole words in any letter case. One given in lower case also matches its plural; a name does not."""

    def __init__(self, wanted: Iterable[str], spared: Iterable[str] = ()) -> None:
        """A phrase is left alone where it is part of one of the longer names `spared`."""
        given = {phrase.strip() for phrase in wanted}
        nouns = [phrase for phrase in given if phrase.islower() and fold_spelling(phrase[-1]).isalpha()]
        self._wanted = WholeWords([*given, *(noun + ending for noun in nouns for ending in ("s", "es"))])
        self._spared = WholeWords(spared)

    def spans(self, text: str) -> list[Span]:
        return self._spared.drop_covered(text, self._wanted.spans(text))

    def search(self, text: str) -> bool:
        return bool(self.spans(text))


def strings(value: Any) -> Iterator[str]:
    """The strings in a JSON value, without its keys."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def without(phrases: Phrases, value: Any) -> Any:
    """A JSON value with every string that holds one of the phrases blanked."""
    if isinstance(value, dict):
        return {key: without(phrases, item) for key, item in value.items()}
    if isinstance(value, list):
        return [without(phrases, item) for item in value]
    return BLANK if isinstance(value, str) and phrases.search(value) else value
