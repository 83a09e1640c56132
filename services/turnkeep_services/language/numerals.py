"""Numbers in one spelling, so that "three", "3" and "3rd" compare equal."""

import re
from decimal import Decimal

from turnkeep_services.language import wordlists

CARDINALS: dict[str, int] = wordlists.load("numbers")["cardinals"]
ORDINALS: dict[str, int] = wordlists.load("numbers")["ordinals"]
MULTIPLIERS: dict[str, int] = wordlists.load("numbers")["multipliers"]

_DIGITS = re.compile(r"(\d{1,3}(?:,\d{3})+|\d{1,30})(\.\d{1,12})?(st|nd|rd|th|k)?")


def read_number(text: str) -> str | None:
    """The number that the whole text spells, in digits."""
    total = None
    for part in re.split(r"[\s-]+", text.lower()):
        if digits := _DIGITS.fullmatch(part):
            if total is not None:
                return None
            total = Decimal(digits[1].replace(",", "") + (digits[2] or "")) * (1000 if digits[3] == "k" else 1)
        elif part in CARDINALS or part in ORDINALS:
            value = (CARDINALS | ORDINALS)[part]
            if total is not None and (total % 10 or total <= value):
                return None
            total = (total or Decimal(0)) + value
        elif part in MULTIPLIERS and (total is not None or part not in ("k", "grand")):
            total = (total or Decimal(1)) * MULTIPLIERS[part]
        else:
            return None
    return None if total is None else f"{total.normalize():f}"
