"""Whether a sentence goes on about the one before it. Pure, and for English only.

The words are read in order. A sentence goes on if it points back ("they", "the balance") before it brings in
something of its own ("my sister", "a kayak", "Oslo").
"""

import re
from collections.abc import Collection

from turnkeep_services.language import search_terms, wordlists
from turnkeep_services.language.date_parsing import MONTHS, WEEKDAYS


def _load_words(name: str) -> frozenset[str]:
    return wordlists.words("forgetting", name)


_PRONOUNS = _load_words("pronouns")
_DEMONSTRATIVES = _load_words("demonstratives")
_AFTER_DEMONSTRATIVES = _load_words("after_demonstratives")
_AFTER_EMPTY_IT = _load_words("after_empty_it")
_DETAILS = _load_words("details")
_INTRODUCERS = _load_words("introducers")
_SPEAKERS = _load_words("speakers")
_CONJUNCTIONS = _load_words("conjunctions")
_LEANING_OPENERS = _load_words("leaning_openers")
_NOT_SUBJECTS = _LEANING_OPENERS.union(
    _load_words("negated_verbs"),
    wordlists.words("discourse", "function_words"),
    wordlists.words("discourse", "commands"),
)
_NOT_NAMES = frozenset(["i", *MONTHS, *WEEKDAYS])
_CHANGE_OF_SUBJECT = wordlists.pattern("forgetting", "changes_of_subject")
_OPENER = wordlists.pattern("discourse", "openers")

_WORD = re.compile(r"[$€£¥₹]|[^\W_]+")
_AMOUNT = re.compile(r"[$€£¥₹]")
_CHARS_READ = 300


def goes_on(sentence: str, said: Collection[str], line_breaks: int) -> bool:
    """`said` are the search terms of the sentences that it follows, and `line_breaks` lie between them and it."""
    text = sentence.lstrip()[:_CHARS_READ]
    if line_breaks > 1 or _CHANGE_OF_SUBJECT.match(text):
        return False
    if opener := _OPENER.match(text):
        text = text[opener.end() :]
    typed = _WORD.findall(text)
    words = [word.lower() for word in typed]
    if not words:
        return False
    if _points_back_first(typed, words, said):
        return True
    # The next line of a list is as likely to be the next item.
    return line_breaks == 0 and _has_no_subject(words)


def _points_back_first(typed: list[str], words: list[str], said: Collection[str]) -> bool:
    is_about_speaker = False
    for index, word in enumerate(words):
        following = words[index + 1 : index + 4]
        if _points_back(word, following, () if is_about_speaker else said):
            return True
        is_name = index > 0 and typed[index].istitle() and word not in _NOT_NAMES
        is_subject = index == 0 and word not in _NOT_SUBJECTS and _PRONOUNS.isdisjoint(following[:1])
        # In "I keep bees and they sting", a pronoun has something nearer to point to.
        opens_second_clause = is_about_speaker and word in _CONJUNCTIONS
        if word in _INTRODUCERS or is_name or is_subject or opens_second_clause:
            return False
        is_about_speaker = is_about_speaker or word in _SPEAKERS
    return False


def _points_back(word: str, following: list[str], said: Collection[str]) -> bool:
    if word == "it":
        return _AFTER_EMPTY_IT.isdisjoint(following)
    if word in _DEMONSTRATIVES:
        return not following or following[0] in _AFTER_DEMONSTRATIVES or _is_known(following, said)
    if word == "the":
        return _is_known(following, said)
    return word in _PRONOUNS


def _is_known(noun_phrase: list[str], said: Collection[str]) -> bool:
    """Whether these words name what was just spoken of, or a detail of it."""
    if any(map(_is_detail, noun_phrase[:2])):
        return True
    return any(term in said for word in noun_phrase[:1] for term in search_terms.text_terms(word))


def _is_detail(word: str) -> bool:
    return word in _DETAILS or word.removesuffix("s") in _DETAILS or bool(_AMOUNT.match(word))


def _has_no_subject(words: list[str]) -> bool:
    """As in "No orders until Friday" or "Balance: $4,200"."""
    return (words[0] in _LEANING_OPENERS or _is_detail(words[0])) and _SPEAKERS.isdisjoint(words)
