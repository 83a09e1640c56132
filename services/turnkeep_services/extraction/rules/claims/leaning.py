"""Claims that mean little alone: "It calms me down", "Because the rent went up", "I'm so ready"."""

import re

from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.grammar.phrases import FIRST_PERSON, SECOND_PERSON
from turnkeep_services.extraction.rules.grammar.references import GENDERS, NEUTER, Referents, is_in_subject
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.language import wordlists

_SAYS_LITTLE = wordlists.words("worth", "vague") | wordlists.words("worth", "moods")
_CARRIES_ON = re.compile(r"(?i)(?:because|bc|especially|including|mostly|except|whereas|which|like|such as|or)\b")
_POINTERS = frozenset({"this", "that", "these", "those"})
_MOST_JOINED_CHARS = 400
_MOST_WORDS_BETWEEN = 2


class Standing:
    """How well one claim stands by itself."""

    def __init__(self, claim: Claim, piece: Piece, referents: Referents) -> None:
        self._claim = claim
        self._referents = referents
        self._is_whole_piece = (claim.start, claim.end) == (piece.start, piece.end)
        self._words = [
            word for word in referents.sentence.words if claim.start <= piece.span(word.start, word.end)[0] < claim.end
        ]

    @property
    def leans_back(self) -> bool:
        """It needs the words before it to be understood."""
        if not self._words:
            return False
        lacks_subject = self._is_whole_piece and self._words[0].tag == "VBZ"
        return lacks_subject or bool(_CARRIES_ON.match(self._claim.text)) or self._has_loose_pronoun()

    @property
    def is_specific(self) -> bool:
        """It has a name, a number or a date, or it changes what is known."""
        claim = self._claim
        if claim.slot.holds != "many" or claim.slot.entity or claim.endings or claim.occurred_at:
            return True
        return any(word.kind or (word.number and word.low != "one") for word in self._words)

    @property
    def says_little(self) -> bool:
        telling = [word for word in self._words if word.pos in ("NOUN", "PROPN", "ADJ", "VERB", "X")]
        return not self.is_specific and all(word.lemma in _SAYS_LITTLE or word.low in _SAYS_LITTLE for word in telling)

    @property
    def is_about_the_listener(self) -> bool:
        said = {word.low for word in self._words}
        return bool(said & SECOND_PERSON) and not said & FIRST_PERSON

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
