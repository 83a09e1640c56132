"""The amounts in a text, each with what it counts: "600 followers", "$4,000", "7 pm", "June 9"."""

import re
from collections import defaultdict

from turnkeep_services.language import date_parsing, numerals, search_terms

_MONTHS = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in date_parsing.MONTHS)
_DAY_OF_A_MONTH = re.compile(
    rf"\b(?:{_MONTHS})\.? \d{{1,2}}(?:st|nd|rd|th)?\b|\b\d{{1,2}}\w{{0,2}} (?:of )?(?:{_MONTHS})\b"
)
_CLOCK = re.compile(r"\b\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b|\b\d{1,2}:\d\d\b")
_AMOUNT = re.compile(
    r"(?P<currency>[$€£¥] ?)?(?<![\w.,])(?P<number>\d[\d,.]{0,20}(?:-\d{1,9})?k?)(?:st|nd|rd|th)?"
    r"(?P<after> ?%|(?:[ -]?[a-z]{1,30}(?: [a-z]{1,30})?)?)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


def find_amounts(text: str) -> dict[str, set[str]]:
    """For each unit or counted thing, the numbers that the text gives it."""
    amounts = defaultdict(set)
    text = numerals.SPELT.sub(lambda found: numerals.read_number(found[0]) or found[0], text.lower())
    for unit, pattern in (("day", _DAY_OF_A_MONTH), ("time of day", _CLOCK)):
        for written in pattern.findall(text):
            amounts[f"a {unit}"].add(_in_one_spelling(written))
        text = pattern.sub(" ", text)
    for found in _AMOUNT.finditer(text):
        number = found["number"].rstrip(",.")
        for unit in _read_units(found) if found["currency"] or not _YEAR.fullmatch(number) else ():
            amounts[unit].add(numerals.read_number(number) or number)
    return amounts


def _in_one_spelling(written: str) -> str:
    parts = re.findall(r"\d+|(?<![a-z])(?!st|nd|rd|th|of)[a-z]{1,3}", written.replace(":00", "").replace(".m", "m"))
    return " ".join(sorted(parts))


def _read_units(amount: re.Match[str]) -> list[str]:
    if amount["currency"] or "%" in amount["after"]:
        return [(amount["currency"] or "%").strip()]
    # Either of two words may be the thing: "3 laying hens", "40 pages left".
    words = []
    for word in search_terms.split(amount["after"]):
        if word in search_terms.STOP_WORDS:
            break
        words.append(word)
    return search_terms.text_terms(" ".join(words))


def has_changed_amount(earlier: str, later: str) -> bool:
    """Whether both texts count the same thing, and the later one gives it a number that the earlier does not."""
    before, after = find_amounts(earlier), find_amounts(later)
    return any(after[unit] - before[unit] for unit in before.keys() & after.keys())
