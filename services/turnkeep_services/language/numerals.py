"""Numbers in one spelling, so that "three", "3" and "3rd" compare equal."""

import re
from decimal import Decimal

from text_to_num import alpha2digit

from turnkeep_services.language import wordlists

CARDINALS = wordlists.words("numbers", "cardinals")
ORDINALS = wordlists.words("numbers", "ordinals")

_MULTIPLIERS: dict[str, int] = wordlists.load("numbers")["multipliers"]
_NUMBER_WORDS = CARDINALS | ORDINALS | {"hundred", "thousand", "million", "billion"}
_WORD = wordlists.any_of(_NUMBER_WORDS - ORDINALS)
_DIGITS = re.compile(r"(\d{1,3}(?:,\d{3})+|\d{1,30})(\.\d{1,12})?(?:st|nd|rd|th)? ?([a-z]*)")

SPELT_PATTERN = rf"{_WORD}(?:(?:[ -]|(?:(?<=hundred)|(?<=thousand)) and ){_WORD}){{0,12}}"
SPELT = re.compile(rf"(?i)\b{SPELT_PATTERN}\b")
"""Finds a run of number words, such as "two hundred and fifty"."""


def read_number(text: str) -> str | None:
    """The number that the whole text spells, in digits."""
    text = text.lower()
    if text == "dozen":
        text = "1 dozen"
    elif re.split(r"[ -]", text)[0] in _NUMBER_WORDS:
        text = alpha2digit(text, "en", threshold=0)
    found = _DIGITS.fullmatch(text)
    if not found or (found[3] and found[3] not in _MULTIPLIERS):
        return None
    number = Decimal(found[1].replace(",", "") + (found[2] or "")) * _MULTIPLIERS.get(found[3], 1)
    return f"{number.normalize():f}"
