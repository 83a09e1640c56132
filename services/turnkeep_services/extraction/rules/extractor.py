"""The extractor that needs no LLM. The clause model decides what is kept, and rules give it structure.

A turn's claims depend only on it and the few turns before it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from turnkeep_infra.models.clause_model import ClauseModel
from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.claims import direct, fragments, implied, sentences
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.grammar.syntax import Syntax
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.extraction.rules.text.tagging import Tagging
from turnkeep_services.extraction.utterance import Findings, Utterance

if TYPE_CHECKING:
    from turnkeep_infra.models.parser import Parser

_POINTS_BACK = re.compile(r"(?i)(?:it|its|they|them|their|he|she|his|her|that|this(?= (?:is|was|has)\b)|these|those)\b")
_MOST_JOINED_CHARS = 400
_CLAIMS_LOOKED_BACK_AT = 5


class RuleExtractor:
    def __init__(self, parser: "Parser", clause_model: ClauseModel) -> None:
        self._parser = parser
        self._clause_model = clause_model

    def extract(self, turns: Sequence[Utterance]) -> list[Findings]:
        syntax, reader = Syntax(self._parser), _Reader()
        # A turn is often also the context of the next.
        tag = cache(partial(Tagging, self._clause_model))
        prepared = [Surroundings(syntax, tag, turn, reader.read) for turn in turns]
        spoken = [turn for turn in prepared if turn.turn.role == "user"]
        syntax.prepare((piece.text, piece.names) for turn in spoken for piece in turn.pieces if _is_wanted(turn, piece))
        return [reader.read(turn) for turn in prepared]


def _is_wanted(turn: Surroundings, piece: Piece) -> bool:
    if piece.unreal:
        return False
    # A fact that is given directly is kept whatever it looks like, as is one that the speaker asks to have kept.
    asked_for = (piece.remember or piece.reminder) and not piece.label.is_foreign
    return bool(turn.turn.details) or asked_for or piece.label.is_kept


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
            found = self._read_piece(turn, index, piece, so_far)
            if not found:
                findings.skipped.append((piece.text, piece.unreal or piece.label.why_not_kept))
            elif so_far and (joined := _join_to_claim_before(turn, so_far[-1], found[0])):
                findings.claims[-1:] = [joined, *found[1:]]
            else:
                findings.claims += found
        distinct = {(claim.text, claim.slot.attribute): claim for claim in reversed(findings.claims)}
        return replace(findings, claims=list(distinct.values())[::-1])

    def _read_piece(self, turn: Surroundings, index: int, piece: Piece, so_far: list[Claim]) -> list[Claim]:
        if piece.unreal:
            return []
        if completed := fragments.complete(turn, index, piece, so_far, self._claims_of):
            return completed
        if _is_wanted(turn, piece):
            stated = sentences.read_piece(turn, index, piece)
        elif piece.label.is_foreign:
            return []
        else:
            stated = _read_sure_claims(turn, index, piece)
        stated = [fragments.with_retraction(turn, index, claim, so_far, self._claims_of) for claim in stated]
        return stated + implied.read_roles(turn, index, piece, stated)


def _read_sure_claims(turn: Surroundings, index: int, piece: Piece) -> list[Claim]:
    """What may still be kept of a piece that the model would let go."""
    if turn.turn.is_section and not piece.question:
        # A document was handed over to be remembered, so what it says of a named thing is wanted.
        return [claim for claim in sentences.read_framed(turn, index, piece) if claim.subject.name]
    if not piece.label.is_doubtful:
        return []
    return [claim for claim in sentences.read_framed(turn, index, piece) if _fills_a_known_slot(claim)]


def _fills_a_known_slot(claim: Claim) -> bool:
    return claim.slot.holds in ("one", "unclear", "fixed") or claim.slot.entity is not None


def _join_to_claim_before(turn: Surroundings, before: Claim, claim: Claim) -> Claim | None:
    """ "It calms me down" means nothing alone, so it goes on the end of "I took up pottery"."""
    is_adjacent = before.end <= claim.start and len(turn.text[before.end : claim.start].split()) <= 2
    if not _POINTS_BACK.match(claim.text) or not is_adjacent or claim.end - before.start > _MOST_JOINED_CHARS:
        return None
    # Whatever ends a slot's value would end the other half too.
    if any(part.slot.holds != "many" or part.passes_at for part in (before, claim)) or claim.endings:
        return None
    between = turn.text[before.end : claim.start].strip(" .!\n")
    update = {
        "text": f"{before.text[:-1]} {between} {claim.text[0].lower()}{claim.text[1:]}".replace(" ,", ",")
        if between
        else f"{before.text} {claim.text}",
        "end": claim.end,
        "mentions": before.mentions + claim.mentions,
        "terms": tuple(dict.fromkeys(before.terms + claim.terms)),
        "borrows": tuple(sorted({*before.borrows, *claim.borrows})),
        "public": False,
    }
    return before.model_copy(update=update) if not before.public else None
