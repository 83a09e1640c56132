"""A turn among the turns before it: its pieces, their parses, and what its pronouns can point back to."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from turnkeep_schemas.claims import Reference
from turnkeep_services.extraction.rules.grammar import completion
from turnkeep_services.extraction.rules.grammar.phrases import term
from turnkeep_services.extraction.rules.grammar.references import Candidate, Referents
from turnkeep_services.extraction.rules.grammar.syntax import Syntax
from turnkeep_services.extraction.rules.text import pieces, speech
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.utterance import Utterance
from turnkeep_services.language import wordlists

_WORK = re.compile(rf"(?i)\b{wordlists.any_of(wordlists.words('slots', 'work_words'))}\b")
# Of an earlier turn, only the end is looked back into.
_CONTEXT_CHARS = 2000
_PIECES_BACK = 8


class Surroundings:
    def __init__(self, syntax: Syntax, turn: Utterance, given: dict[str, Reference] | None = None) -> None:
        """`given` are entities that the caller named, by folded name."""
        self.turn = turn
        self.syntax = syntax
        self.text, self.blanked = speech.spoken(turn.content)
        self.text = speech.without_address(
            self.text, {t.speaker for t in turn.context if t.speaker} - {turn.speaker or ""}
        )
        self._given = given or {}
        self._referents: dict[tuple[int, str], Referents] = {}
        self.on_look_back: Callable[[Surroundings], object] = lambda _: None
        """Called before an earlier turn's names are offered, so that its statements have typed them."""

    @cached_property
    def pieces(self) -> list[Piece]:
        secret = any(turn.role == "user" and pieces.is_secret(turn.content) for turn in self.turn.context)
        return [completion.with_subject(piece, self.syntax.parser) for piece in pieces.cut(self.text, secret)]

    @cached_property
    def at_work(self) -> bool:
        return bool(_WORK.search(self.text))

    @cached_property
    def among_people(self) -> bool:
        return any(turn.role == "user" and turn.speaker != self.turn.speaker for turn in self.turn.context)

    @cached_property
    def previous(self) -> "Surroundings | None":
        if not self.turn.context:
            return None
        *rest, last = self.turn.context
        previous = Surroundings(self.syntax, replace(last, context=tuple(rest)))
        previous.text = previous.text[-_CONTEXT_CHARS:]
        previous.on_look_back = self.on_look_back
        return previous

    def earlier_turns(self) -> Iterator["Surroundings"]:
        earlier = self.previous
        while earlier:
            yield earlier
            earlier = earlier.previous

    def referents(self, index: int, text: str) -> Referents:
        """For the piece at `index`, or for a sentence made from it."""
        if (index, text) not in self._referents:
            known = [reference.name for reference in self._given.values()]
            sentence = self.syntax.parse([text], known)[0] if known else self.syntax.sentence(text)
            earlier = partial(self._candidates_before, index)
            self._referents[index, text] = Referents(sentence, self.turn.voice, earlier, self._given)
        return self._referents[index, text]

    def plural_before(self, index: int) -> str:
        """What "ones" stands for."""
        if "ones" not in self.text:
            return ""
        for piece in reversed(self.pieces[max(0, index - 2) : index]):
            if plurals := [word for word in self.syntax.sentence(piece.text).words if word.tag == "NNS"]:
                return term(plurals[-1])
        return ""

    def _candidates_before(self, index: int) -> Iterator[list[Candidate]]:
        """Nearest first. The assistant's turns are passed over: whom it names is not whom the user means."""
        for at in reversed(range(max(0, index - _PIECES_BACK), index)):
            yield self._candidates(at)
        for earlier in self.earlier_turns() if index <= _PIECES_BACK else ():
            if earlier.turn.role == "user":
                self.on_look_back(earlier)
                for at in reversed(range(len(earlier.pieces))[-_PIECES_BACK:]):
                    yield [self._in_own_words(candidate) for candidate in earlier._candidates(at)]

    def _candidates(self, index: int) -> list[Candidate]:
        piece = self.pieces[index]
        if piece.unreal:
            return []
        # People who are talking with each other say "I" and "you", never "she".
        speakers = [turn.speaker for turn in (self.turn, *self.turn.context) if turn.speaker]
        found = self.referents(index, piece.text).candidates(self.turn.id)
        return [c for c in found if not (c.reference.name and any(s.startswith(c.reference.name) for s in speakers))]

    def _in_own_words(self, candidate: Candidate) -> Candidate:
        owner = candidate.reference.of
        if owner and not candidate.reference.name and owner != self.turn.voice and candidate.wording.startswith("my "):
            return replace(candidate, wording=f"{owner.name or 'the user'}'s {candidate.wording[3:]}")
        return candidate
