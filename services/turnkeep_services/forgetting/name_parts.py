"""A person's given name or surname, used alone: "Quuxley's dog" for Anna Quuxley. Pure."""

import re
from collections.abc import Iterable

from turnkeep_services.forgetting.blanking import Span
from turnkeep_services.forgetting.spelling import fold_spelling
from turnkeep_services.forgetting.wording import WholeWords
from turnkeep_services.language import names, wordlists
from turnkeep_services.language.date_parsing import MONTHS, WEEKDAYS

_CALENDAR = frozenset([*MONTHS, *WEEKDAYS])
_FUNCTION_WORDS = wordlists.words("discourse", "function_words")
_NOT_NAMES = _FUNCTION_WORDS | _CALENDAR | wordlists.words("discourse", "commands")
_EVERYDAY_WORDS = _NOT_NAMES | wordlists.words("forgetting", "everyday_names")

_POSSESSIVE = re.compile(r"'s\b")
_WORD_BEFORE = re.compile(r"\b([^\W\d_]+)(\.?) $")
_WORD_AFTER = re.compile(r" ([^\W\d_]+)")
_CHARS_BESIDE = 30


def is_possessive(name: str) -> bool:
    """Whether an entity is only named after its owner, as "Anna's dog" is."""
    return "'s " in fold_spelling(name)


def split_name(name: str) -> set[str]:
    """Return the given names and surnames in a person's name, folded. Titles, initials and particles are left out."""
    if is_possessive(name):
        return set()
    parsed = names.parse(name, True)
    telling = {word for word in parsed.words if len(word) > 1} - names.PARTICLES - parsed.numbers
    words = [word.strip('.,()"') for word in fold_spelling(name).split()]
    return {word for word in words if word and telling.intersection(names.parse(word, True).words)}


class NameParts:
    def __init__(self, parts: Iterable[str]) -> None:
        self._parts = {fold_spelling(part) for part in parts}
        self._words = WholeWords(self._parts)

    def spans(self, text: str) -> list[Span]:
        return [span for span in self._words.spans(text) if self._means_the_person(text, span)]

    def _means_the_person(self, text: str, span: Span) -> bool:
        """Tell "I met Brown" from "Brown rice", "in May" and "Brown University"."""
        start, end = span
        found, following = text[start:end], text[end : end + _CHARS_BESIDE]
        part = fold_spelling(found)
        is_everyday = part in _EVERYDAY_WORDS
        owns = bool(_POSSESSIVE.match(fold_spelling(following))) and part not in _FUNCTION_WORDS
        if found.islower():
            return owns and not is_everyday
        after = _WORD_AFTER.match(following)
        if after and self._is_another_name(after[1]):
            return False
        word, full_stop = "", ""
        if before := _WORD_BEFORE.search(text, max(0, start - _CHARS_BESIDE), start):
            word, full_stop = before.groups()
        if word.lower() in names.TITLES:
            return True
        is_mid_sentence = bool(word) and not full_stop
        if is_mid_sentence and self._makes_it_something_else(word, is_everyday):
            return False
        if is_everyday:
            return owns or (is_mid_sentence and part not in _CALENDAR and not found.isupper())
        return True

    def _makes_it_something_else(self, word_before: str, is_everyday: bool) -> bool:
        """As in "a Ford", "Hyde Park", or "Tom Quuxley"."""
        if word_before.lower() in ("a", "an"):
            return True
        return self._is_another_name(word_before) and (is_everyday or names.is_given_name(word_before.lower()))

    def _is_another_name(self, word: str) -> bool:
        folded = fold_spelling(word)
        return word.istitle() and folded not in _NOT_NAMES and folded not in self._parts
