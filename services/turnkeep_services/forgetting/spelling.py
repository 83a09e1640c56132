"""One spelling for the many ways to type the same words. Pure.

Letter case, Unicode forms, kinds of apostrophe, quotation mark, hyphen and space, and invisible characters make no
difference. An accent does: in many languages it makes another word.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_LOOK_ALIKES = {"'": "’‘‛ʼʻʹ`´′", '"': "“”„‟", "-": "‐‑‒–—−", "i": "ı"}
_PLAIN = {ord(odd): plain for plain, odd_ones in _LOOK_ALIKES.items() for odd in odd_ones}
# Hebrew and Arabic vowel points, which most writers leave out, and selectors of a glyph's style.
_OPTIONAL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0640\ufe00-\ufe0f]")

# A unit is a run of white space, a character with its accents, or one character.
_UNUSUAL_UNIT = re.compile(r"\s{2,}|.[\u0300-\u036f]{1,8}|[^ -~]|`", re.DOTALL)
_UNIT = re.compile(rf"{_UNUSUAL_UNIT.pattern}|.", re.DOTALL)


class Offsets(NamedTuple):
    """From where a unit starts or ends in the folded text, to where it does in the text itself."""

    starts: dict[int, int]
    ends: dict[int, int]


def fold_spelling(text: str) -> str:
    return _UNUSUAL_UNIT.sub(lambda unit: _fold_unit(unit[0]), text).casefold()


def map_offsets(text: str) -> Offsets:
    """Work out the way back from `fold_spelling(text)`, whose length may differ."""
    offsets = Offsets({}, {})
    at = 0
    for unit in _UNIT.finditer(text):
        if size := len(_fold_unit(unit[0])):
            offsets.starts[at] = unit.start()
            at += size
            offsets.ends[at] = unit.end()
    return offsets


@lru_cache(maxsize=20_000)
def _fold_unit(unit: str) -> str:
    if unit.isspace():
        return " "
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", unit.translate(_PLAIN)).casefold())
    # The Turkish capital İ folds to an i with a second dot.
    folded = _OPTIONAL_MARKS.sub("", folded.translate(_PLAIN).replace("i\u0307", "i"))
    return "".join(character for character in folded if unicodedata.category(character) not in ("Cf", "Cs"))
