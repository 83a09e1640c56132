"""Claims that mean little alone: "It calms me down", "Because the rent went up", "I'm so ready"."""

import re

from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.grammar.phrases import FIRST_PERSON, SECOND_PERSON
from turnkeep_services.extraction.rules.grammar.references import GENDERS, NEUTER, Referents, is_in_subject
from turnkeep_services.extraction.rules.grammar.syntax import SUBJECTS, Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.language import wordlists

_SAYS_LITTLE = wordlists.words("worth", "vague") | wordlists.words("worth", "moods")
_CARRIES_ON = re.compile(r"(?i)(?:because|bc|especially|including|mostly|except|whereas|which|like|such as|or|from)\b")
_OPENS_A_PHRASE = frozenset({"when", "where", "while", "if", "for", "with"})
_MOST_WORDS_OF_AN_ANSWER = 4
_POINTERS = frozenset({"this", "that", "these", "those"})
_LEAST_WORDS_THAT_SAY_MUCH = 3
_MOST_JOINED_CHARS = 400
_MOST_WORDS_BETWEEN = 2


class Standing:
    """How well one claim stands by itself."""

    def __init__(self, claim: Claim, piece: Piece, referents: Referents) -> None:
        self._claim = claim
        self._referents = referents
        self.is_whole_piece = (claim.start, claim.end) == (piece.start, piece.end)
        self._words = [
            word for word in referents.sentence.words if claim.start <= piece.span(word.start, word.end)[0] < claim.end
        ]

    @property
    def leans_back(self) -> bool:
        """It needs the words before it to be understood."""
        if not self._words:
            return False
        lacks_subject = self.is_whole_piece and self._words[0].tag == "VBZ"
        return lacks_subject or bool(_CARRIES_ON.match(self._claim.text)) or self._has_loose_pronoun()

    @property
    def is_specific(self) -> bool:
        """It has a name, a number or a date, or it changes what is known."""
        claim = self._claim
        if claim.slot.holds != "many" or claim.slot.entity or claim.endings or claim.occurred_at:
            return True
        return any(word.kind or (word.number and word.low != "one") for word in self._words)

    @property
    def says_much(self) -> bool:
        """Enough to be worth having even if one cannot tell what its "it" is."""
        return self._claim.occurred_at is not None or len(self._telling_words) >= _LEAST_WORDS_THAT_SAY_MUCH

    @property
    def says_little(self) -> bool:
        return not self.is_specific and not self._telling_words

    @property
    def _telling_words(self) -> list[Word]:
        content = [word for word in self._words if word.pos in ("NOUN", "PROPN", "ADJ", "VERB", "X")]
        return [word for word in content if _SAYS_LITTLE.isdisjoint((word.lemma, word.low))]

    @property
    def is_a_command(self) -> bool:
        return bool(self._words) and self.is_whole_piece and _is_imperative(self._words)

    @property
    def is_about_the_listener(self) -> bool:
        said = {word.low for word in self._words}
        return (self.is_a_command and "i" not in said) or bool(said & SECOND_PERSON and not said & FIRST_PERSON)

    @property
    def is_about_the_speaker(self) -> bool:
        return any(word.low in FIRST_PERSON - {"me"} for word in self._words)

    @property
    def is_a_phrase(self) -> bool:
        """It was cut from a sentence and has no main clause: "In a game such as Go", "When you need more"."""
        words = self._words
        if not words or not self.is_whole_piece or words[0].low not in _OPENS_A_PHRASE:
            return False
        clauses = sum(word.dep in SUBJECTS for word in words) + any(word.text == "," for word in words)
        return clauses <= (words[0].pos != "ADP")

    @property
    def is_a_bare_answer(self) -> bool:
        return (
            len(self._words) <= _MOST_WORDS_OF_AN_ANSWER
            and self.is_whole_piece
            and not self._claim.slot.entity
            and not any(word.is_verb for word in self._words)
        )

    def _has_loose_pronoun(self) -> bool:
        """A pronoun comes before any noun that it could stand for, and the claim's text does not say who is meant."""
        for word in self._words:
            if word.is_noun:
                return False
            if self._points_back(word):
                return word not in self._referents.antecedents or not is_in_subject(word)
        return False

    def _points_back(self, word: Word) -> bool:
        if word.low in _POINTERS:
            return word.pos == "PRON" and word.tag != "WDT"
        # "There" in "there is" is no place.
        return word.low in GENDERS or word.low in NEUTER or (word.low == "there" and word.tag == "RB")


def _is_imperative(words: list[Word]) -> bool:
    first, *rest = [word for word in words if word.pos not in ("ADV", "CCONJ")] or words
    forbids = first.low == "do" and bool(rest) and rest[0].lemma == "not" and any(w.low == "forget" for w in rest[:2])
    return forbids or (first.tag == "VB" and first.lemma not in ("have", "be", "do"))


def join_claims(before: Claim, claim: Claim, turn_text: str) -> Claim | None:
    """One claim with the words of both, if they stand side by side and neither would suffer for it."""
    between = turn_text[before.end : claim.start].strip(" .!\n")
    if before.end > claim.start or len(between.split()) > _MOST_WORDS_BETWEEN or "?" in between:
        return None
    if claim.end - before.start > _MOST_JOINED_CHARS or before.public or claim.public or claim.endings:
        return None
    # The joined claim fills the first one's slot and lasts as long, so the second must need no slot or end of its own.
    if claim.slot.holds != "many" or bool(before.passes_at) != bool(claim.passes_at):
        return None
    update = {
        "text": _join_texts(before.text, turn_text[before.end : claim.start], claim.text),
        "end": claim.end,
        "sensitive": before.sensitive or claim.sensitive,
        "mentions": before.mentions + claim.mentions,
        "terms": tuple(dict.fromkeys(before.terms + claim.terms)),
        "borrows": tuple(sorted({*before.borrows, *claim.borrows})),
    }
    return before.model_copy(update=update)


def _join_texts(first: str, between: str, second: str) -> str:
    if re.search(r"[.!\n]", between):
        return f"{first} {second}"
    if not second.startswith(("I ", "I'")):
        second = second[0].lower() + second[1:]
    return f"{first[:-1]}{between}{second}"
