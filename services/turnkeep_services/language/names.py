"""A name taken apart, with everything folded away that does not tell two entities apart."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from anyascii import anyascii
from nicknames import NickNamer

from turnkeep_services.language import numerals, wordlists

MALE_TITLES = wordlists.words("names", "male_titles")
FEMALE_TITLES = wordlists.words("names", "female_titles")
TITLES = wordlists.words("names", "titles") | MALE_TITLES | FEMALE_TITLES
PARTICLES = wordlists.words("names", "particles")
LEGAL_FORMS = wordlists.groups("names", "legal_forms")

_DEGREES = wordlists.words("names", "degrees")
_GENERATIONS = wordlists.words("names", "generations")
_SPELLINGS = wordlists.groups("names", "spellings")
_LEGAL_FORM = re.compile(rf"^{wordlists.any_of(LEGAL_FORMS)}(?= )|(?<= ){wordlists.any_of(LEGAL_FORMS)}$")
_ROMAN = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")
_DOTTED = re.compile(r"\b(?:\w\.){2,}(?:\w\b)?")
# Alphabets that transliterate letter for letter. Elsewhere two different names can come out the same.
_LAST_ALPHABETIC = "\u052f"


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    numbers: frozenset[str]
    """Digits, Roman numerals and "Jr": names that differ in one are never the same."""
    legal_form: str = ""
    title: str = ""

    @property
    def key(self) -> str:
        return " ".join(sorted(self.words))

    @property
    def incorporation(self) -> str:
        """The legal form, unless it is only "Company", which goes with any."""
        return "" if self.legal_form == "co" else self.legal_form

    @property
    def joined(self) -> str:
        return "".join(self.words)

    @property
    def acronym(self) -> str:
        return "".join(word[0] for word in self.words if word not in ("of", "and", "for"))


def fold(text: str) -> str:
    """Lower case, without accents, in Latin letters where that is safe."""
    text = unicodedata.normalize("NFKC", text)
    return "".join(anyascii(c) if c <= _LAST_ALPHABETIC or "\u1e00" <= c <= "\u206f" else c for c in text).casefold()


def _split(text: str) -> list[str]:
    text = re.sub(r"['`]", "", text).replace("&", " & ")
    # Combining marks are part of a word in Indic scripts; + and # are part of C++ and C#.
    kept = (c if c.isalnum() or c in "&+#" or unicodedata.category(c).startswith("M") else " " for c in text)
    return "".join(kept).split()


@lru_cache(maxsize=4096)
def parse(name: str, person: bool) -> Name:
    return _person(name) if person else _other(name)


def _person(name: str) -> Name:
    surname, comma, rest = fold(name).partition(",")
    tail = set(_split(rest.replace(".", ""))) <= _DEGREES | _GENERATIONS
    words = _split(f"{surname} {rest.replace('.', '')}" if tail or not comma else f"{rest} {surname}")
    title = ""
    while len(words) > 1 and words[0] in TITLES:
        title = title or words[0]
        del words[0]
    while len(words) > 2 and words[-1] in _DEGREES:
        del words[-1]
    words = [{"junior": "jr", "senior": "sr"}.get(word, word) for word in words] or [fold(name)]
    numbers = {word for word in words[1:] if word in _GENERATIONS} | set(re.findall(r"\d+", " ".join(words)))
    return Name(tuple(words), frozenset(numbers), title=title)


def _other(name: str) -> Name:
    text = _DOTTED.sub(lambda dotted: dotted[0].replace(".", "") + " ", fold(name))
    text = " ".join(_SPELLINGS.get(word, word) for word in _split(text)).removeprefix("the ")
    legal_form = ""
    while found := _LEGAL_FORM.search(text):
        # Only some forms are written before the name; "Limited Editions" is a name.
        misplaced = found.start() == 0 and LEGAL_FORMS[found[0]] not in ("llc", "jsc")
        if misplaced and not (found := _LEGAL_FORM.search(text, 1)):
            break
        assert found
        legal_form = LEGAL_FORMS[found[0]] if legal_form in ("", "co") else legal_form
        text = (text[: found.start()] + text[found.end() :]).strip()
    words = numerals.SPELT.sub(_in_digits, text).split()
    numbers = {word for word in words[1:] if _ROMAN.fullmatch(word)} | set(re.findall(r"\d+", " ".join(words)))
    return Name(tuple(words) or (fold(name),), frozenset(numbers), legal_form)


def _in_digits(spelt: re.Match[str]) -> str:
    return numerals.read_number(spelt[0]) or spelt[0]


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


def formal_names(word: str) -> frozenset[str]:
    """The given names that this is a known short form of."""
    return frozenset(_nicknames().canonicals_of(word))


def is_given_name(word: str) -> bool:
    return bool(_nicknames().canonicals_of(word) or _nicknames().nicknames_of(word))
