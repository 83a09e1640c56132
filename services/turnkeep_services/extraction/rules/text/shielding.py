"""Finds the spans that the parser would break up or misread, and gives each a one-word stand-in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from turnkeep_services.language import date_parsing, names, numerals, wordlists

FUNCTION_WORDS = wordlists.words("discourse", "function_words")
COMMANDS = wordlists.words("discourse", "commands")
STREETS = wordlists.words("kinds", "streets")
CALENDAR = {*date_parsing.MONTHS, *date_parsing.WEEKDAYS, *(f"{day}s" for day in date_parsing.WEEKDAYS)}

_SHORT_MONTH = wordlists.any_of({"Sept", *(month[:3].title() for month in date_parsing.MONTHS)})
# In order of precedence: kind, pattern, stand-in.
_LITERALS = [
    ("email", r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+", "John"),
    (
        "url",
        r"(?:https?://|www\.)[^\s<>\"]*[\w/]|"
        r"(?<![\w.-])\w[\w-]*(?:\.[\w-]+)*\.(?:com|org|net|io|dev|ai|app)\b(?:/[\w./-]*\w)?",
        "Google",
    ),
    ("code", r"<[^\s<>]{1,60}>|`[^`]+`|(?<!\w)[@#]\w{2,}|(?<!\w)~?(?:/[\w.-]*\w){2,}", "Google"),
    ("title", r'"[^"]+"|“[^“”]+”|(?<!\w)\'[A-Z][^\']*\'(?!\w)', "Hamlet"),
    ("code", r"\b\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5}|/\d{1,2})?\b", "12345"),
    ("date", r"\b\d{4}-\d\d-\d\d\b|\b\d{1,2}[/.]\d{1,2}[/.]\d{4}\b", "Monday"),
    ("month", rf"\b{_SHORT_MONTH}(?=\.? \d)|(?:(?<=\d )|(?<=\d[snrt][tdh] )){_SHORT_MONTH}\b", "March"),
    ("clock", rf"(?i:{date_parsing.CLOCK.pattern})", "noon"),
    (
        "phone",
        r"(?<![\w$€£.,])(?=(?:[ ()+.-]{0,2}\d){7})(?!\d{4}-\d{4}\b(?<=[12]\d{3}-[12]\d{3}))(?:\+\d+|\(\d+\)|0\d+"
        r"|\d+(?=[ .-]\d))(?:[ .-]?\(?\d{1,12}\)?){0,12}\d",
        "12345",
    ),
    (
        "address",
        rf"\b\d{{1,5}}[a-zA-Z]? (?:[A-Z][\w'-]* ){{1,3}}(?i:{wordlists.any_of(STREETS)})\b"
        rf"|\b\d{{1,5}} (?:[a-z]+ ){{1,2}}(?:street|road|lane|avenue)\b",
        "London",
    ),
    ("code", r"\b[A-Z]{1,6}-\d[\w-]*|\b[A-Z]+\d{2,}\w*|\bv?\d+(?:\.\d+){2,}\b", "12345"),
    ("code", r"\b[a-zA-Z]{4,}\d{2,}\w*", "12345"),
    ("range", r"\b\d+(?::\d\d){1,2}\b|\b\d+(?:\.\d+)?[-–]\d+(?:\.\d+)?\b(?!-)", "10"),
]
_COMPILED = [(kind, re.compile(rule), stand_in) for kind, rule, stand_in in _LITERALS]
_WORD = re.compile(r"(?<![^\W_])(?<![^\W_]')[^\W_]+(?:(?:[-.&]|'(?!(?:s|m|d|ll|re|ve|t)\b))[^\W_]+)*[+#]{0,2}|&")
_CONNECTORS = {"&", "of", "the", *names.PARTICLES}
_DOTTED = names.TITLES | {"st", "mt", "ltd", "inc", "co", "corp", "jr", "sr"}
# "St Olave's Hospital" is one name; "Anna's Volvo" is two.
_OWNED = {"day", *wordlists.groups("kinds", "nouns")}
_PREFIXES = ("co", "re", "pre", "un", "de", "self")


@dataclass(frozen=True)
class Shield:
    start: int
    end: int
    kind: str
    """`name`, `compound`, or the kind of literal."""
    stand_in: str


def shields(text: str, known: Sequence[str] = ()) -> list[Shield]:
    """`known` are names that the caller has given, however they are written."""
    found: list[Shield] = []

    def add(shield: Shield) -> None:
        if all(shield.end <= other.start or other.end <= shield.start for other in found):
            found.append(shield)

    for name in sorted(known, key=len, reverse=True):
        for match in re.finditer(rf"(?<![\w@/])(?<!\w\.){re.escape(name)}(?![\w@]|\.\w)", text, re.IGNORECASE):
            add(Shield(*match.span(), "name", "John"))
    for match in re.finditer(r"\b[Ii](m|ve)\b", text):
        add(Shield(match.start(), match.start(1), "contraction", "I"))
        add(Shield(*match.span(1), "contraction", f"'{match[1]}"))
    for match in re.finditer(r"\b(s?he)(s)\b", text):
        add(Shield(*match.span(1), "contraction", match[1]))
        add(Shield(*match.span(2), "contraction", "'s"))
    for match in re.finditer(r"(?<=\w)'s(?= (?:gone|been|got)\b)", text):
        add(Shield(*match.span(), "contraction", " has"))
    for match in numerals.SPELT.finditer(text):
        if not match[0].isalpha() and not match[0].istitle() and numerals.read_number(match[0]):
            add(Shield(*match.span(), "number", "10"))
    for kind, rule, stand_in in _COMPILED:
        for match in rule.finditer(text):
            add(Shield(*match.span(), kind, stand_in))
    words = [
        word for word in _WORD.finditer(text) if all(word.end() <= s.start or s.end <= word.start() for s in found)
    ]
    for start, end in _name_runs(text, words):
        add(Shield(start, end, "name", "John"))
    for word in words:
        if "-" in word[0]:
            add(Shield(*word.span(), "compound", _compound_stand_in(word[0].lower())))
    return sorted(found, key=lambda shield: shield.start)


def _compound_stand_in(word: str) -> str:
    first, *_, last = word.split("-")
    if "-in-" in word or last in ("up", "in", "out", "to", "off", "op"):
        return "friend"
    return last if last.isalpha() and (first in _PREFIXES or not last.endswith(("ed", "ing"))) else "tall"


def _capitalised(word: str) -> bool:
    return word != "I" and any(letter.isupper() for letter in word[:2]) and word.lower() not in CALENDAR


def _name_runs(text: str, words: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Capitalised words in a row. One on its own is left to the parser, unless it is oddly spelt."""
    if text.isupper():
        return
    index = 0
    while index < len(words):
        first = words[index][0]
        opening = words[index].start() == 0 and (
            first.lower() in FUNCTION_WORDS | COMMANDS or (first.endswith("ly") and len(first) > 7)
        )
        if not _capitalised(first) or opening or (first.lower() in FUNCTION_WORDS and first not in ("The", "US")):
            index += 1
            continue
        last = _run_end(text, words, index)
        end = words[last].end() + (words[last][0].lower() in _DOTTED and text[words[last].end() :].startswith(". "))
        if last > index or (not first.isalnum() and first.split("-")[-1][0].isupper()) or first[-1] in "+#":
            yield words[index].start(), end
        index = last + 1


def _run_end(text: str, words: list[re.Match[str]], first: int) -> int:
    last = first
    for index in range(first + 1, len(words)):
        before, word = words[index - 1][0], words[index][0]
        gap = text[words[index - 1].end() : words[index].start()]
        dotted = gap == ". " and (before.lower() in _DOTTED or len(before) == 1)
        owned = gap == "'s " and word.istitle() and word.lower() in _OWNED
        if gap != " " and not (dotted or owned or (gap == ", " and word.lower() in names.LEGAL_FORMS)):
            break
        following = words[index + 1][0] if index + 1 < len(words) else ""
        if _capitalised(word) or (
            word.lower() in date_parsing.MONTHS and word.istitle() and last == index - 1 and not following[:1].isdigit()
        ):
            last = index
        elif word.isdigit() and len(word) < 4 and last == index - 1 and _ends_a_name(following):
            return index
        elif (
            word not in _CONNECTORS
            or (word == "the" and before != "of")
            or (word == "of" and _is_office(words[last][0]))
        ):
            break
    return last


def _is_office(word: str) -> bool:
    return word.lower() in wordlists.words("roles", "offices") | {"vp"}


def _ends_a_name(following: str) -> bool:
    """ "Studio 21 is", but not "gave Anna 20 dollars" or "met Anna 3 days ago"."""
    return not following or following.lower() in FUNCTION_WORDS or following in ("opens", "closes", "offers", "sells")


def literals(text: str) -> Iterator[tuple[str, str]]:
    """The emails, links, phone numbers and the like in a text, each with its kind."""
    for kind, pattern, _ in _LITERALS:
        for found in re.finditer(pattern, text) if kind != "title" else ():
            yield kind, found[0]
            text = f"{text[: found.start()]}{'|' * len(found[0])}{text[found.end() :]}"
