"""The extractor that needs no LLM. The clause model decides what is kept, and rules give it structure.

A turn's claims depend only on it and the few turns before it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from turnkeep_infra.models.clause_model import ClauseModel
from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.claims import direct, fragments, gathering, implied, sentences
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.grammar.syntax import Syntax, Text
from turnkeep_services.extraction.rules.text import tagging
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.rules.text.tagging import Tagging
from turnkeep_services.extraction.utterance import Findings, Utterance

if TYPE_CHECKING:
    from turnkeep_infra.models.parser import Parser

_CLAIMS_LOOKED_BACK_AT = 5
_MOST_PIECES_OF_A_NOTE = 6
_MOST_WORDS_OF_A_NOTE = 8
_LEAST_WORDS_CONFIDED = 7


class RuleExtractor:
    def __init__(self, parser: "Parser", clause_model: ClauseModel) -> None:
        self._parser = parser
        self._clause_model = clause_model

    def extract(self, turns: Sequence[Utterance]) -> list[Findings]:
        syntax, reader = Syntax(self._parser), _Reader()
        # A turn is often also the context of the next.
        tag = cache(partial(Tagging, self._clause_model))
        prepared = [Surroundings(syntax, tag, turn, reader.read) for turn in turns]
        syntax.prepare(text for turn in prepared if turn.turn.role == "user" for text in _texts_to_parse(turn))
        return [reader.read(turn) for turn in prepared]


def _texts_to_parse(turn: Surroundings) -> list[Text]:
    """The parser is several times quicker on many texts at once, so those that will be needed are gathered first."""
    needed = [piece for piece in turn.pieces if _is_wanted(turn, piece) or _gets_a_second_look(turn, piece)]
    return [(piece.text, piece.names) for piece in needed]


def _is_wanted(turn: Surroundings, piece: Piece) -> bool:
    if piece.unreal:
        return False
    # "Sorry, I meant" makes what follows read like chatter.
    is_a_correction = piece.cue == "correction" and piece.label.is_doubtful and not piece.question
    return piece.label.is_kept or is_a_correction or _is_asked_for(turn, piece) or _is_confided(turn, piece)


def _is_confided(turn: Surroundings, piece: Piece) -> bool:
    """Between people, what someone says of themselves at some length is kept on less evidence."""
    is_possible = piece.label.keep >= tagging.CONFIDED_THRESHOLD and piece.label.otherwise == "chat"
    is_long = len(piece.text.split()) >= _LEAST_WORDS_CONFIDED
    return bool(turn.listeners) and is_possible and is_long and gathering.is_of_the_speaker_alone(piece)


def _is_asked_for(turn: Surroundings, piece: Piece) -> bool:
    """A fact that is given directly is kept whatever it looks like, as is one that the speaker asks to have kept."""
    if turn.turn.details or turn.turn.wanted_whole:
        return True
    return (piece.remember or piece.reminder) and not piece.label.is_foreign


class _Reader:
    def __init__(self) -> None:
        self._findings: dict[Surroundings, Findings] = {}

    def read(self, turn: Surroundings) -> Findings:
        if turn not in self._findings:
            self._findings[turn] = findings = self._read(turn)
            if details := turn.turn.details:
                self._findings[turn] = Findings([direct.claim(turn, details, findings.claims)])
        return self._findings[turn]

    def _claims_of(self, turn: Surroundings) -> list[Claim]:
        return self.read(turn).claims

    def _read(self, turn: Surroundings) -> Findings:
        if turn.turn.role != "user":
            return Findings(skipped=[(turn.turn.content, f"said by the role {turn.turn.role}")])
        if confirmed := fragments.confirmation(turn):
            return Findings(confirmed)
        findings = Findings(skipped=list(turn.blanked))
        for index, piece in enumerate(turn.pieces):
            so_far = findings.claims[-_CLAIMS_LOOKED_BACK_AT:]
            if fragments.is_spent_denial(piece, so_far):
                continue
            if completed := fragments.complete(turn, index, piece, so_far, self._claims_of):
                findings.claims += completed
            elif stated := self._read_piece(turn, index, piece, so_far):
                for claim in stated:
                    gathering.add_claim(findings, claim, turn, index, _is_asked_for(turn, piece))
                findings.claims += implied.read_roles(turn, index, piece, stated)
            elif roles := implied.read_roles(turn, index, piece, []):
                findings.claims += roles
            elif not gathering.add_remark(findings, turn, piece):
                findings.skipped.append((piece.text, piece.unreal or piece.label.why_not_kept))
        distinct = {(claim.text, claim.slot.attribute, claim.start): claim for claim in reversed(findings.claims)}
        return replace(findings, claims=list(distinct.values())[::-1])

    def _read_piece(self, turn: Surroundings, index: int, piece: Piece, so_far: list[Claim]) -> list[Claim]:
        if _is_wanted(turn, piece):
            stated = sentences.read_piece(turn, index, piece)
        elif _gets_a_second_look(turn, piece):
            stated = [
                claim for claim in sentences.read_framed(turn, index, piece) if _is_kept_anyway(turn, piece, claim)
            ]
        else:
            return []
        return [fragments.with_retraction(turn, index, claim, so_far, self._claims_of) for claim in stated]


def _gets_a_second_look(turn: Surroundings, piece: Piece) -> bool:
    """Whether a piece that the model would let go is parsed all the same."""
    if piece.unreal or piece.question:
        return False
    if turn.listeners:
        return False
    if turn.turn.is_section or _is_a_note(turn, piece):
        return True
    return _may_fill_a_slot(piece) or _is_told_for_its_own_sake(turn, piece)


def _is_a_note(turn: Surroundings, piece: Piece) -> bool:
    """ "Tom earns 50k" reads like the start of a sum. But homework comes with a question, and this turn has none."""
    is_all_of_the_turn = len(turn.pieces) == 1 and not turn.blanked
    is_short = len(piece.text.split()) <= _MOST_WORDS_OF_A_NOTE
    return is_all_of_the_turn and is_short and piece.label.keep >= tagging.NOTE_THRESHOLD


def _is_told_for_its_own_sake(turn: Surroundings, piece: Piece) -> bool:
    """ "Tom plays chess" reads like general knowledge. But in a short turn that asks nothing, it is news."""
    if piece.label.otherwise != "world" or len(turn.pieces) > _MOST_PIECES_OF_A_NOTE:
        return False
    let_go = [other for other in turn.pieces if not other.label.is_kept]
    return all(not other.question and other.label.otherwise in ("world", "chat") for other in let_go)


def _is_kept_anyway(turn: Surroundings, piece: Piece, claim: Claim) -> bool:
    if turn.turn.is_section and claim.subject.name:
        # A document was handed over to be remembered, so what it says of a named thing is wanted.
        return True
    is_a_note = _is_a_note(turn, piece)
    is_news = _is_told_for_its_own_sake(turn, piece) or (is_a_note and piece.label.is_foreign)
    if is_news and claim.subject.name and claim.subject.type != "place":
        return True
    opens_a_chat = len(turn.pieces) == 1 and not turn.turn.context
    if opens_a_chat and claim.subject.speaker and (piece.label.is_doubtful or is_a_note):
        return True
    return _may_fill_a_slot(piece) and _fills_a_known_slot(claim)


def _may_fill_a_slot(piece: Piece) -> bool:
    """The model is in doubt, or it is a request that gives a value: "update my email to ..."."""
    return piece.label.is_doubtful or (piece.typed is not None and piece.label.otherwise == "ask")


def _fills_a_known_slot(claim: Claim) -> bool:
    return claim.slot.holds in ("one", "unclear", "fixed") or claim.slot.entity is not None
