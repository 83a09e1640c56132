"""Parsed sentences, in which a name or a literal is one word that keeps its own spelling."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from turnkeep_services.extraction.rules.text import shielding
from turnkeep_services.extraction.rules.text.shielding import Shield
from turnkeep_services.language import names, numerals, roles, wordlists

if TYPE_CHECKING:
    from turnkeep_infra.models.parser import Parser, Span, Token

SUBJECTS = ("nsubj", "nsubjpass")

_COMPANY_VERBS = wordlists.words("kinds", "company_verbs") | {"make"}
_EVERYDAY = wordlists.words("slots", "happenings") | wordlists.words("slots", "single_nouns")
_ABSTRACT = wordlists.words("worth", "abstract")
_NAME_LABELS = ("PERSON", "GPE", "ORG", "LOC")
_CONTRACTED = {
    "m": "be",
    "'m": "be",
    "'re": "be",
    "ve": "have",
    "'ve": "have",
    "nt": "not",
    "n't": "not",
    "'ll": "will",
}


@dataclass(eq=False)
class Word:
    index: int
    text: str
    start: int
    end: int
    lemma: str
    pos: str
    tag: str
    dep: str
    kind: str = ""
    """`name`, the kind of a literal, or nothing."""
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)

    @cached_property
    def low(self) -> str:
        return self.text.lower()

    @property
    def is_name(self) -> bool:
        return self.kind in ("name", "title", "address")

    @property
    def is_verb(self) -> bool:
        return self.pos in ("VERB", "AUX")

    @property
    def is_noun(self) -> bool:
        return self.pos in ("NOUN", "PROPN") or self.is_name

    @cached_property
    def number(self) -> str | None:
        return self.text if self.kind == "range" else None if self.kind else numerals.read_number(self.text)

    def child(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    def subtree(self) -> Iterator["Word"]:
        waiting = [self]
        while waiting:
            yield (word := waiting.pop())
            waiting += word.children


@dataclass
class Sentence:
    text: str
    words: list[Word]
    parser: "Parser"

    @cached_property
    def _entities(self) -> "list[Span]":
        return self.parser.entities(self.text)

    @cached_property
    def lower_case(self) -> bool:
        """Typed without capitals, but for those that a phone puts in by itself."""
        return not re.search(r"(?<=.)(?!I\b)[A-Z]", self.text)

    def label(self, word: Word) -> str:
        """What spaCy's named-entity pass takes the word for."""
        return next((span.label for span in self._entities if span.start < word.end and word.start < span.end), "")

    def render(self, words: Iterable[Word], swaps: Mapping[Word, str] | None = None) -> str:
        """The words as they were written, with a space where others were left out."""
        text, last = "", None
        for word in words:
            if last and word.index == last.index + 1:
                text += self.text[last.end : word.start]
            elif last and not (word.pos == "PUNCT" or word.text.startswith("'")):
                text += " "
            text += (swaps or {}).get(word, word.text)
            last = word
        return text


Text = tuple[str, tuple[str, ...]]
"""A text, with the names in it that the parser would not know by their capitals."""


class Syntax:
    """Parses each text once, and many at a time where it can."""

    def __init__(self, parser: "Parser") -> None:
        self.parser = parser
        self._parsed: dict[Text, Sentence] = {}

    def prepare(self, texts: Iterable[Text]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self._parsed]:
            self._parsed |= dict(zip(new, self._parse_with_retries(new), strict=True))

    def sentence(self, text: str, known: tuple[str, ...] = ()) -> Sentence:
        self.prepare([(text, known)])
        return self._parsed[text, known]

    def _parse_with_retries(self, wanted: Sequence[Text]) -> list[Sentence]:
        texts = [text for text, _ in wanted]
        covers = [shielding.shields(text, known) for text, known in wanted]
        sentences = self._parse(texts, covers)
        retries = {index: cover for index, s in enumerate(sentences) if (cover := self._plainer(s, covers[index]))}
        for index, again in zip(retries, self._parse([texts[i] for i in retries], list(retries.values())), strict=True):
            if _has_clause(again):
                sentences[index] = again
        return sentences

    def _parse(self, texts: Sequence[str], covers: list[list[Shield]]) -> list[Sentence]:
        shown = [_shown(text, cover) for text, cover in zip(texts, covers, strict=True)]
        parsed = self.parser.parse([text for text, _ in shown]) if texts else []
        return [self._sentence(text, tokens, at) for text, tokens, (_, at) in zip(texts, parsed, shown, strict=True)]

    def _plainer(self, sentence: Sentence, cover: list[Shield]) -> list[Shield] | None:
        """Where no clause was found, show the parser an easier subject, or an unmistakable verb."""
        words = sentence.words
        if hidden := [Shield(w.start, w.end, "verb", "take") for w in words[2:-1] if self._is_second_verb(w, words)]:
            return sorted([*cover, *hidden], key=lambda shield: shield.start)
        if len(words) < 2 or _has_clause(sentence):
            return None
        for before, word in pairwise(words[:7]):
            verb = None if word.kind else self.parser.base_form(word.low, "verb")
            after_pronoun = before.low in ("i", "we")
            inflected = word.low.endswith(("s", "ed")) and verb != word.low and word is not words[-1]
            if verb and (after_pronoun or (inflected and before.low not in shielding.FUNCTION_WORDS)):
                tense = "took" if word.low.endswith("ed") else "take" if after_pronoun else "takes"
                plain = [Shield(word.start, word.end, "verb", tense)]
                if before.index == 0 and not after_pronoun and not before.kind:
                    plain.append(Shield(before.start, before.end, "", "John"))
                return sorted([*cover, *plain], key=lambda shield: shield.start)
        return None

    def _is_second_verb(self, word: Word, words: list[Word]) -> bool:
        """In "I live in Lund and work at Ostby", the parser may take "work" for a noun."""
        before, after = words[word.index - 1], words[word.index + 1]
        stands_so = before.low == "and" and after.pos == "ADP" and words[0].low in ("i", "we")
        is_misread = word.tag == "NN" and word.head is not None and (word.head.is_name or word.head.tag == "VBP")
        return stands_so and is_misread and self.parser.base_form(word.text, "verb") == word.text

    def _sentence(self, text: str, tokens: "list[Token]", placed: dict[int, Shield]) -> Sentence:
        words, drift = [], 0
        for index, token in enumerate(tokens):
            shield = placed.get(token.start)
            start, end = (shield.start, shield.end) if shield else (token.start + drift, token.end + drift)
            if shield:
                # The parser may take the stand-in and what touches it for one word.
                end += max(0, token.end - token.start - len(shield.stand_in.strip()))
            drift, end = end - token.end, min(end, len(text))
            word = Word(index, text[start:end], start, end, token.lemma, token.pos, token.tag, token.dep)
            if shield:
                self._unshield(word, shield)
            elif word.is_verb or word.dep == "neg":
                word.lemma = _CONTRACTED.get(
                    word.low, "be" if word.low == "'s" and word.lemma != "have" else word.lemma
                )
            words.append(word)
        for word, token in zip(words, tokens, strict=True):
            if token.head != word.index:
                # The parser sometimes hangs the subject on "been" in "I've been meaning".
                on_helper = tokens[token.head].dep in ("aux", "auxpass") and tokens[token.head].head != word.index
                word.head = words[tokens[token.head].head if on_helper else token.head]
                word.head.children.append(word)
        # Without the full stop that was added for the parser, and without runs of spaces.
        for word in words:
            word.children = [child for child in word.children if child.text.strip()]
        sentence = Sentence(text, [word for word in words if word.text.strip()], self.parser)
        for index, word in enumerate(sentence.words):
            word.index = index
        months = {shield.start for shield in placed.values() if shield.kind == "month"}
        for word in sentence.words:
            if not word.kind and word.start not in months and self._is_name(sentence, word):
                word.kind = "name"
            elif word.tag in ("NNP", "NNPS") and not word.kind:
                word.lemma = self.parser.base_form(word.low, "noun") or word.low
        return sentence

    def _unshield(self, word: Word, shield: Shield) -> None:
        if shield.kind == "contraction":
            word.lemma = _CONTRACTED.get(word.low, word.lemma)
        elif shield.kind == "verb":
            word.lemma = self.parser.base_form(word.low, "verb") or word.low
        elif shield.kind == "compound" and word.low.endswith(shield.stand_in):
            word.lemma = word.low.removesuffix(shield.stand_in) + word.lemma
        else:
            word.lemma, word.kind = word.low, "" if shield.kind in ("compound", "month", "number") else shield.kind

    def _is_name(self, sentence: Sentence, word: Word) -> bool:
        low = word.low
        if not low[0].isalpha() or len(low) < 2 or low in shielding.CALENDAR or word.number:
            return False
        if (low in shielding.FUNCTION_WORDS and word.text != "US") or roles.canonical(
            low
        ) in roles.KNOWN | roles.OFFICES:
            return False
        common = self.parser.is_word(low) or "-" in low or low in _EVERYDAY
        if word.text.isupper():
            return not sentence.text.isupper() and (not common or (len(low) <= 4 and word.tag == "NNP"))
        if word.index and word.text != low:
            return not word.is_verb or not common
        before = sentence.words[word.index - 1] if word.index else None
        after_role = before is not None and roles.canonical(before.lemma) in roles.KNOWN and not word.is_verb
        naming = before is not None and before.lemma in ("call", "name") and before.tag in ("VBN", "VBD")
        if naming or (after_role and (not common or names.is_given_name(low))):
            return word.is_noun or not common or naming
        bare = not word.child("det", "poss", "amod", "nummod") and word.tag != "NNS" and not low.endswith("ing")
        if bare and word.dep in (*SUBJECTS, "poss") and word.pos != "PRON":
            return not common or self._acts_like_a_name(sentence, word)
        if word.tag != "NNP" or low.endswith("ing") or (word.index and common and not sentence.lower_case):
            return False
        return sentence.label(word) in _NAME_LABELS

    def _acts_like_a_name(self, sentence: Sentence, word: Word) -> bool:
        """For a dictionary word as the subject: "Mark plays", "Oman has", but not "Life is"."""
        given = names.is_given_name(word.low)
        rest = sentence.words[word.index + 1 : word.index + 3]
        defined = len(rest) > 1 and rest[0].lemma == "be" and rest[1].low in ("a", "an", "my", "our")
        acts = word.dep == "poss" or (word.head is not None and word.head.lemma not in ("be", "have"))
        if word.low in _EVERYDAY:
            return False
        if word.text == word.low:
            return given and acts and sentence.lower_case and word.head is not None and word.head.tag != "VBP"
        if word.tag == "NNP" and (defined or (word.head is not None and word.head.lemma in _COMPANY_VERBS)):
            return True
        agrees = word.head is None or word.head.tag not in ("VB", "VBP") or word.head.child("aux") is not None
        # "Pickle needs pills" is about someone; "Coffee keeps me awake" is about the speaker.
        impersonal = not any(other.low in ("me", "us", "you") for other in sentence.words)
        if agrees and (
            (given and (acts or word.tag == "NNP"))
            or (acts and impersonal and word.dep != "poss" and word.head is not None and word.head.tag == "VBZ")
        ):
            return word.low not in _ABSTRACT
        return word.tag == "NNP" and word.low not in _ABSTRACT and sentence.label(word) in _NAME_LABELS


def _has_clause(sentence: Sentence) -> bool:
    verbs = [word for word in sentence.words if word.is_verb and word.dep in ("ROOT", "ccomp", "conj")]
    return any(verb.child(*SUBJECTS) and sentence.parser.base_form(verb.lemma.split("-")[-1], "verb") for verb in verbs)


def _shown(text: str, cover: list[Shield]) -> tuple[str, dict[int, Shield]]:
    """The text for the parser, and the shield behind each stand-in, by its offset there."""
    plain = re.sub(r"\bi\b(?!\.e)", "I", re.sub(r"\s", " ", text))
    shown, placed, position = "", {}, 0
    for shield in cover:
        if shield.start >= position:
            shown += plain[position : shield.start]
            placed[len(shown) + shield.stand_in.startswith(" ")] = shield
            shown += shield.stand_in
            position = shield.end
    return shown + plain[position:] + ".", placed
