"""A turn among the turns before it: its pieces, their parses, and what its pronouns can point back to."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from turnkeep_services.extraction.rules.grammar import subjects
from turnkeep_services.extraction.rules.grammar.references import Candidate, Referents
from turnkeep_services.extraction.rules.grammar.syntax import Syntax
from turnkeep_services.extraction.rules.text import speech
from turnkeep_services.extraction.rules.text.cutting import cut_pieces
from turnkeep_services.extraction.rules.text.own_words import is_an_article, reconsider_foreign
from turnkeep_services.extraction.rules.text.pieces import Piece, is_secret
from turnkeep_services.extraction.rules.text.tagging import Tagging
from turnkeep_services.extraction.utterance import Utterance
from turnkeep_services.language import names, wordlists

_ROLE_PLAY = wordlists.pattern("discourse", "role_play")
_TAKES_A_PART, _STEPS_OUT = wordlists.pattern("discourse", "own_part"), wordlists.pattern("discourse", "real_life")
_WORK = re.compile(rf"(?i)\b{wordlists.any_of(wordlists.words('slots', 'work_words'))}\b")
# Without one of these, a piece has nobody for a pronoun to stand for, and is not parsed to look for one.
_MAY_NAME = re.compile(r"(?<=.)\b(?!I\b)[A-Z]|\b(?:[Mm]y|[Oo]ur)\b")
# Of an earlier turn, only the end is looked back into.
_CONTEXT_CHARS = 2000
_PIECES_BACK = 8


def _may_name_someone(piece: Piece) -> bool:
    return bool(piece.label.is_kept or piece.names or _MAY_NAME.search(piece.text))


class Surroundings:
    def __init__(
        self,
        syntax: Syntax,
        tag: Callable[[str], Tagging],
        turn: Utterance,
        on_look_back: "Callable[[Surroundings], object]",
    ) -> None:
        """`on_look_back` is called before an earlier turn's names are offered, so that its claims have typed them."""
        self.turn = turn
        self.syntax = syntax
        self.tag = tag
        self._on_look_back = on_look_back
        self.text, self.blanked = speech.spoken(turn.content)
        self.listeners = {other.speaker for other in turn.context if other.speaker} - {turn.speaker or ""}
        self.text = speech.without_address(self.text, self.listeners)
        given = turn.details.references if turn.details else ()
        self._given = {names.fold(reference.name): reference for reference in given if reference.name}
        self._referents: dict[tuple[int, str], Referents] = {}

    @cached_property
    def tagging(self) -> Tagging:
        return self.tag(self.text)

    @cached_property
    def pieces(self) -> list[Piece]:
        parser = self.syntax.parser
        secret = any(turn.role == "user" and is_secret(turn.content) for turn in self.turn.context)
        pieces: list[Piece] = []
        cut = cut_pieces(self.text, self.tagging, lambda word: bool(parser.base_form(word, "verb")), secret)
        for piece in reconsider_foreign(cut, self.text, self.tag):
            # A dictionary word on its own ("french", "apple") is too often no name; the parser judges those.
            piece = replace(piece, names=tuple(name for name in piece.names if " " in name or not parser.is_word(name)))
            note = self.turn.details and subjects.restate_note(piece, not self._given and not pieces, parser)
            pieces.append(note or subjects.restore_subject(piece, pieces[-1] if pieces else None, parser))
        if unreal := self._find_why_unreal(pieces):
            return [piece if piece.remember else replace(piece, unreal=unreal) for piece in pieces]
        return pieces

    def _find_why_unreal(self, pieces: list[Piece]) -> str | None:
        """Why the whole turn says nothing about its speaker's life, if that is so."""
        if self._is_in_a_role_play():
            return "said in a role-play"
        was_handed_over_to_keep = self.turn.is_section or self.turn.details or self.turn.wanted_whole
        if not was_handed_over_to_keep and is_an_article(pieces, self.text):
            return "part of an article"
        return None

    def _is_in_a_role_play(self) -> bool:
        """Whether the speaker has lately taken a part in a game, and not stepped out of it since."""
        for turn in (self.turn, *reversed(self.turn.context)):
            if turn.role == "user" and _STEPS_OUT.search(turn.content):
                return False
            is_earlier = turn is not self.turn and turn.role == "user" and not self.turn.is_section
            if is_earlier and _ROLE_PLAY.search(turn.content) and _TAKES_A_PART.search(turn.content):
                return not self.listeners
        return False

    @cached_property
    def at_work(self) -> bool:
        return bool(_WORK.search(self.text))

    @cached_property
    def sets_up_role_play(self) -> bool:
        return bool(_ROLE_PLAY.search(self.text))

    @cached_property
    def previous(self) -> "Surroundings | None":
        if not self.turn.context:
            return None
        *rest, last = self.turn.context
        previous = Surroundings(
            self.syntax,
            self.tag,
            replace(last, context=tuple(rest), is_section=self.turn.is_section),
            self._on_look_back,
        )
        previous.text = previous.text[-_CONTEXT_CHARS:]
        return previous

    def earlier_turns(self) -> Iterator["Surroundings"]:
        earlier = self.previous
        while earlier:
            yield earlier
            earlier = earlier.previous

    def referents(self, index: int, piece: Piece) -> Referents:
        """For the piece at `index`, or for one that was made from it."""
        if (index, piece.text) not in self._referents:
            known = (*piece.names, *(reference.name for reference in self._given.values()))
            earlier = partial(self._candidates_before, index)
            sentence = self.syntax.sentence(piece.text, known)
            self._referents[index, piece.text] = Referents(sentence, self.turn.voice, earlier, self._given)
        return self._referents[index, piece.text]

    def _candidates_before(self, index: int) -> Iterator[list[Candidate]]:
        """Nearest first. The assistant's turns are passed over: whom it names is not whom the user means."""
        for at in reversed(range(max(0, index - _PIECES_BACK), index)):
            yield self._candidates(at)
        for earlier in self.earlier_turns() if index <= _PIECES_BACK else ():
            if earlier.turn.role == "user":
                self._on_look_back(earlier)
                for at in reversed(range(len(earlier.pieces))[-_PIECES_BACK:]):
                    yield [self._in_own_words(candidate) for candidate in earlier._candidates(at)]

    def _candidates(self, index: int) -> list[Candidate]:
        piece = self.pieces[index]
        if piece.unreal or (piece.label.is_foreign and not self.turn.is_section) or not _may_name_someone(piece):
            return []
        # People who are talking with each other say "I" and "you", never "she".
        speakers = [turn.speaker for turn in (self.turn, *self.turn.context) if turn.speaker]
        found = self.referents(index, piece).candidates(self.turn.id)
        return [c for c in found if not (c.reference.name and any(s.startswith(c.reference.name) for s in speakers))]

    def _in_own_words(self, candidate: Candidate) -> Candidate:
        owner = candidate.reference.of
        if owner and not candidate.reference.name and owner != self.turn.voice and candidate.wording.startswith("my "):
            return replace(candidate, wording=f"{owner.name or 'the user'}'s {candidate.wording[3:]}")
        return candidate
