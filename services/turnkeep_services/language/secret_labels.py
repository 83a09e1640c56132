"""Secrets that are known by what they are called: "my wifi password is hunter2", `API_KEY=...`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turnkeep_services.language import search_terms, wordlists

Span = tuple[int, int]


class Labelled(NamedTuple):
    start: int
    end: int
    label: re.Match[str]
    """Its `lastgroup` is the label's list in secrets.toml."""


_HINTS = wordlists.words("secrets", "hints")
_AFTER_A_LABEL = wordlists.words("secrets", "after_a_label")
_ORDINARY = search_terms.STOP_WORDS | wordlists.words("discourse", "function_words")
_DESCRIPTIONS = wordlists.words("secrets", "descriptions")
_GROUPS = (f"(?P<{name}>{'|'.join(rules)})" for name, rules in wordlists.load("secrets")["labels"].items())
# A label also starts after an underscore, and at a capital inside a word: DB_PASSWORD, dbPassword.
_LABEL = re.compile(rf"(?:(?<![^\W_])|(?-i:(?<=[a-z])(?=[A-Z])))(?:{'|'.join(_GROUPS)})(?![^\W_])", re.IGNORECASE)
_NEXT_WORD = re.compile(r" ([^\W\d_]{1,30})(?![^\s.,!?])")

_REACH = 120
_ADVERBS = r"(?: (?:now|still|just|actually|currently|simply|always)){0,2}"
_CONNECTOR = re.compile(
    rf"(?:(?P<states>\b(?:is|was|are|be)\b{_ADVERBS}:?|['’]s\b{_ADVERBS}|:=|=>|[:=](?!//))"
    r"|\b(?P<leads>to|from)\b:?|\b(?:its|ist|lautet|es|est|é)\b|(?<= )[-–—](?= ))[\s*]{0,4}",
    re.IGNORECASE,
)
# What follows is about something else, unless it goes on with "it" or "the new one".
_BREAK = re.compile(
    r"(?:[.!?;,]\s|(?<![:\s])\n| (?:and|but|because|so) )"
    r"(?!\s{0,2}(?:(?:and|but|now|so) ){0,2}(?:it|its|which|(?:the )?new one)\b)",
    re.IGNORECASE,
)
_ANOTHER = re.compile(
    rf"[\"'”’`]?[,.]? (?:to|not|or|(?:(?:and|but) )?(?:now(?: it['’]?s| it is)?|it['’]?s now|(?:it )?is now))"
    rf"{_ADVERBS} ",
    re.IGNORECASE,
)
_VALUE_FIRST = re.compile(
    r"(?<!\S)[\"'“‘`]?(\S{4,80}?)[\"'”’`]? (?:is|was|as) (?:the|my|our|his|her|their) (?:[\w'’-]{1,20} ){0,3}$",
    re.IGNORECASE,
)
_CHANGE = re.compile(r"\b(?:chang|set|reset|updat|switch)", re.IGNORECASE)
_ANY_AT_ALL = re.compile(r"\b(?:an?|any|every|no|best|worst) (?:\w{1,20} ){0,2}$", re.IGNORECASE)

_QUOTED = re.compile(r"\"([^\"\n]{1,200})\"|“([^”\n]{1,200})”|`([^`\n]{1,200})`|['‘]([^'’\n]{1,200})['’](?!\w)")
_UNQUOTED = re.compile(r"[^\s\"“”`]{0,500}[^\s\"“”`.,;:?)'’*]")
_DIGITS = re.compile(r"[#*]?\d(?:[ -]?\d){2,11}[#*]?(?!\w|[.,:/]\d| (?:digits|times|characters|chars)\b)")
_WORDS = re.compile(r"[^\W\d_]{2,30}(?:[ -][^\W\d_]{1,30}){0,23}")
_END_OF_WORDS = re.compile(r" (?:and|but|so|if|for|because|now|by|btw|on|at|in|since|with|please)\b", re.IGNORECASE)
_END_OF_CLAUSE = re.compile(r"[.,;!)”\"]|\s{0,2}(?:[\n(–—-]|$)")
_DESCRIBING = re.compile(r"\A[a-z-]+(?:ed|ing|ly|[ai]ble|ous|less|ful)")
_STATED = re.compile(r" (?:is|was)\b|:\s")
# A mask, a placeholder, code that fetches the secret, an address, a date or a measure.
_NO_VALUE = re.compile(
    r"[<\[{(█•]|(?<![*x.])[*x.]{3,}$|\$[{(A-Z_]{2}|[A-Za-z_.]{2,60}[(\[]|[a-z_]{2,30}(?:\.[A-Za-z_]{2,30}){1,4}$|\w{2,10}://|[~.]?/"
    r"|[\w.+-]{1,64}@[\w-]{1,60}\.[a-z.]{2,20}$|\d{4}-\d\d-\d\d|\d{1,4}(?:-[a-z]{3,12}|st|nd|rd|th|[ap]m)$"
)
_ODD = re.compile(r"[\d@#$%^&*+=_~]|[!?.]\w|-\w{1,30}-")
_LEAST_CHARS = {"password": 4, "pin": 4, "key": 6, "bare_key": 16}
_MOST_WORDS_OF_A_DESCRIPTION = 3


def find_labels(text: str) -> list[re.Match[str]]:
    """The words that name a secret, but not in a compound such as "password manager"."""
    lowered = text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return []
    return [label for label in _LABEL.finditer(text) if ends_its_phrase(label)]


def ends_its_phrase(label: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(label.string, label.end())
    return not following or following[1].lower() in _AFTER_A_LABEL


def find_labelled(text: str) -> list[Labelled]:
    """A value that two labels reach belongs to the nearer one."""
    labels = find_labels(text)
    found: dict[int, Labelled] = {}
    covered = 0
    for index, label in enumerate(labels):
        if label.start() < covered and label.start() >= next(reversed(found)):
            continue
        # No label reaches past the next but one, which keeps the work linear.
        limit = min([label.end() + _REACH, *(later.start() for later in labels[index + 2 : index + 3])])
        for start, end in _find_values(label, limit):
            found[start] = Labelled(start, end, label)
            covered = end
    return list(found.values())


def is_odd(value: str) -> bool:
    """Tell whether it could not be an ordinary word."""
    return bool(_ODD.search(value))


def _find_values(label: re.Match[str], limit: int) -> Iterator[Span]:
    span = _find_value_after(label, limit) or _find_value_before(label)
    while span:
        yield span
        another = _ANOTHER.match(label.string, span[1])
        span = _read_odd_value(label, another.end()) if another else None


def _find_value_after(label: re.Match[str], limit: int) -> Span | None:
    text = label.string
    if text.startswith(" ", label.end()) and (span := _read_odd_value(label, label.end() + 1)):
        return span
    # Searched a little further than the label reaches, so that the words after a break are seen.
    if found := _BREAK.search(text, label.end(), limit + 30):
        limit = min(limit, found.start() + 1)
    is_first_statement = True
    for connector in _CONNECTOR.finditer(text, label.end(), limit):
        span = _read_odd_value(label, connector.end())
        gives_the_value = connector["states"] or (connector["leads"] and _tells_of_a_change(label, connector))
        if not span and gives_the_value and is_first_statement:
            span = _read_words(label, connector.end())
        # In "the password to Office365 is ...", the value is yet to come.
        if span and not (connector["leads"] and _STATED.match(text, span[1])):
            return span
        if connector["states"] and connector[0][0] not in "'’":
            is_first_statement = False
    return None


def _tells_of_a_change(label: re.Match[str], connector: re.Match[str]) -> bool:
    return bool(_CHANGE.search(label.string, max(0, label.start() - 40), connector.start()))


def _find_value_before(label: re.Match[str]) -> Span | None:
    if found := _VALUE_FIRST.search(label.string, max(0, label.start() - _REACH), label.start()):
        return _read_odd_value(label, found.start(1))
    return None


def _read_odd_value(label: re.Match[str], at: int) -> Span | None:
    """Read a value that could not be an ordinary word, with or without quotation marks."""
    text, kind = label.string, label.lastgroup or ""
    quoted = _QUOTED.match(text, at)
    start = at + 1 if quoted else at
    if kind in ("pin", "password") and (digits := _DIGITS.match(text, start)):
        whole = _UNQUOTED.match(text, start)
        if kind == "pin" or (whole and whole.end() <= digits.end()):
            return digits.span()
    found = quoted or _UNQUOTED.match(text, at)
    if not found or kind == "pin":
        return None
    start, end = found.span(found.lastindex or 0)
    value = text[start:end]
    if len(value) < _LEAST_CHARS[kind] or _NO_VALUE.match(value) or value.lower() in _DESCRIPTIONS:
        return None
    if kind == "password":
        return (start, end) if is_odd(value) else None
    # In a URL, the next parameter follows.
    value = re.split(r"&\w{1,30}=", value)[0]
    mixes_letters_and_digits = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return (start, start + len(value)) if mixes_letters_and_digits and " " not in value else None


def _read_words(label: re.Match[str], at: int) -> Span | None:
    """Read a password of ordinary words: "sunshine", but not "too short" or "expired"."""
    text = label.string
    if label.lastgroup != "password" or _ANY_AT_ALL.search(text, max(0, label.start() - 50), label.start()):
        return None
    if quoted := _QUOTED.match(text, at):
        return None if _NO_VALUE.match(text, at + 1, quoted.end() - 1) else quoted.span(quoted.lastindex or 0)
    if not (found := _WORDS.match(text, at)):
        return None
    end = found.end()
    if cut := _END_OF_WORDS.search(text, at, end):
        end = cut.start()
    elif not _END_OF_CLAUSE.match(text, end) or text[end : end + 1] == "(" or re.match(r"\.\w", text[end : end + 2]):
        return None
    words = text[at:end].split()
    if any(word.lower() in _ORDINARY for word in words):
        return None
    describes = words[0].lower() in _DESCRIPTIONS or _DESCRIBING.fullmatch(words[0])
    return None if describes and len(words) <= _MOST_WORDS_OF_A_DESCRIPTION else (at, end)
