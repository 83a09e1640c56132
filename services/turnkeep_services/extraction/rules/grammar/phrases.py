"""A noun phrase, read from left to right. That survives the parser's attachment errors."""

from dataclasses import dataclass
from functools import cached_property

from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.language import names, numerals, roles, wordlists

FIRST_PERSON = frozenset({"i", "me", "my", "myself", "mine", "we", "us", "our", "ours", "ourselves"})
SECOND_PERSON = frozenset({"you", "your", "yours", "yourself", "u", "ur", "ya", "y'all"})
POSSESSIVES = frozenset({"my", "our", "his", "her", "its", "their", "your"})

_SAME_TERM = wordlists.groups("slots", "terms")
_EMPTY = wordlists.words("worth", "empty_terms")
_NAMING = ("call", "name")
# "A cup of coffee" is about coffee.
_MEASURES = frozenset(
    [
        "lot",
        "bit",
        "couple",
        "pair",
        "total",
        "number",
        "kind",
        "sort",
        "type",
        "cup",
        "glass",
        "bottle",
        "piece",
        "bunch",
        "ton",
        "set",
    ]
)


def terms(words: "list[Word] | tuple[Word, ...]") -> tuple[str, ...]:
    """The content words, in a spelling that makes equal things equal."""
    found: list[str] = []
    for word in words:
        if word.is_name:
            found += [part for part in names.parse(word.text, True).words if part != "the"]
        elif word.number:
            found.append(word.number)
        elif word.kind == "phone":
            found.append("".join(filter(str.isdigit, word.text)))
        elif word.kind or (word.pos in ("NOUN", "PROPN", "ADJ", "VERB", "NUM", "X") and word.lemma not in _EMPTY):
            found.append(term(word))
    return tuple(dict.fromkeys(found))


def term(word: Word) -> str:
    lemma = word.low if word.kind else word.lemma
    return _SAME_TERM.get(lemma, lemma)


@dataclass(frozen=True)
class Phrase:
    words: tuple[Word, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.words)

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return terms(self.words)

    @cached_property
    def _end(self) -> int:
        """Where the phrase proper ends, and what is only attached to it begins."""
        for index, word in enumerate(self.words):
            if not any(earlier.is_noun or earlier.pos == "NUM" for earlier in self.words[:index]):
                continue
            if word.low == "of" and self.words[index - 1].lemma in _MEASURES:
                continue
            verbal = word.is_verb and word.dep not in ("amod", "compound")
            opens = word.pos in ("ADP", "SCONJ", "CCONJ", "PRON", "DET") or word.tag == "TO" or word.text in ",(-–"
            if verbal or opens:
                return index
        return len(self.words)

    @cached_property
    def _start(self) -> int:
        """Where it begins after its possessor."""
        marks = [
            i + 1 for i, word in enumerate(self.words[: self._end]) if word.tag == "POS" or word.low in POSSESSIVES
        ]
        return marks[-1] if marks else 0

    @cached_property
    def possessor(self) -> "Phrase":
        words = self.words[: self._start]
        return Phrase(words[:-1] if words and words[-1].tag == "POS" else words[-1:])

    @cached_property
    def core(self) -> tuple[Word, ...]:
        return self.words[self._start : self._end]

    @cached_property
    def attached(self) -> tuple[Word, ...]:
        return self.words[self._end :]

    @cached_property
    def noun(self) -> Word | None:
        """The common noun at its head: "dog" in "my dog Juno"."""
        core = list(self.core)
        while core and (
            core[-1].is_name or core[-1].number or not (core[-1].is_noun or (core[-1].low == "best" and len(core) > 1))
        ):
            del core[-1]
        return core[-1] if core and not core[-1].kind else None

    @cached_property
    def name(self) -> Word | None:
        """The name of the thing itself: not "Kestrel" in "the Kestrel launch"."""
        last = [word for word in self.core if word.is_noun][-1:]
        if last and last[0].is_name:
            return last[0]
        rest = [word for word in self.attached if word.low not in ("who", "is", "'s", "that")]
        if (
            len(rest) > 1
            and rest[1].is_name
            and not self.plural
            and (rest[0].lemma in _NAMING or (rest[0].text in ",(" and self.role))
        ):
            return rest[1]
        return None

    @cached_property
    def head(self) -> Word | None:
        return self.noun or self.name or next((w for w in reversed(self.core) if terms([w])), None)

    @cached_property
    def modifiers(self) -> tuple[Word, ...]:
        return tuple(word for word in self.core if self.noun and word.index < self.noun.index and word.pos != "DET")

    @cached_property
    def role(self) -> str:
        if not self.noun:
            return ""
        pair = f"{self.modifiers[-1].low} {self.noun.lemma}" if self.modifiers else ""
        role = next((r for r in map(roles.canonical, (pair, self.noun.lemma, self.noun.low)) if r in roles.KNOWN), "")
        former = any(word.low in ("ex", "former", "old", "late", "previous") for word in self.modifiers)
        return f"former {role}" if former and role in roles.ONE else role

    @cached_property
    def number(self) -> str | None:
        """The amount that it states, in digits."""
        words = self.words[: self._end]
        for index, word in enumerate(words):
            if word.number:
                return numerals.read_number(" ".join(w.text for w in words[index : index + 2])) or word.number
            if word.low == "single" and index and words[index - 1].low == "a":
                return "1"
        return None

    @property
    def pronoun(self) -> str:
        """The word, if the phrase is a pronoun alone."""
        words = [word for word in self.words if word.low not in ("all", "both")]
        return words[0].low if len(words) == 1 and words[0].pos in ("PRON", "DET") else ""

    @property
    def determiner(self) -> str:
        return self.words[0].low if self.words and self.words[0].pos == "DET" else ""

    @property
    def plural(self) -> bool:
        return self.noun is not None and self.noun.tag in ("NNS", "NNPS")

    def literal(self, *kinds: str) -> Word | None:
        return next((word for word in self.words if word.kind in kinds), None)
