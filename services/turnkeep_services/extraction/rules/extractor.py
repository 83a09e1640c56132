"""The extractor that needs no LLM. A turn's claims depend only on it and the few turns before it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.claims import direct, fragments, sentences
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.grammar.syntax import Syntax
from turnkeep_services.extraction.utterance import Findings, Utterance
from turnkeep_services.language import names

if TYPE_CHECKING:
    from turnkeep_infra.models.parser import Parser


class RuleExtractor:
    def __init__(self, parser: "Parser") -> None:
        self._parser = parser

    def extract(self, turns: Sequence[Utterance]) -> list[Findings]:
        syntax = Syntax(self._parser)
        reader = _Reader()
        prepared = []
        for turn in turns:
            given = [reference for reference in turn.details.references if reference.name] if turn.details else []
            prepared.append(Surroundings(syntax, turn, {names.fold(reference.name): reference for reference in given}))
            prepared[-1].on_look_back = reader.read
        spoken = [turn for turn in prepared if turn.turn.role == "user"]
        syntax.prepare(piece.text for turn in spoken for piece in turn.pieces if not sentences.passed_over(piece))
        return [reader.read(turn) for turn in prepared]


class _Reader:
    def __init__(self) -> None:
        self._readings: dict[Surroundings, Findings] = {}

    def read(self, turn: Surroundings) -> Findings:
        if turn not in self._readings:
            self._readings[turn] = reading = self._read(turn)
            if details := turn.turn.details:
                self._readings[turn] = Findings([direct.claim(turn, details, reading.claims)])
        return self._readings[turn]

    def _claims_of(self, turn: Surroundings) -> list[Claim]:
        return self.read(turn).claims

    def _read(self, turn: Surroundings) -> Findings:
        if turn.turn.role != "user":
            return Findings(skipped=[(turn.turn.content, f"said by the role {turn.turn.role}")])
        if confirmed := fragments.confirmation(turn):
            return Findings(confirmed)
        claims: dict[tuple[str, str], Claim] = {}
        skipped = list(turn.blanked)
        for index, piece in enumerate(turn.pieces):
            so_far = list(claims.values())[-5:] if piece.cue or piece.apology or "not " in turn.text else []
            found = [] if piece.unreal else self._completed(turn, index, so_far)
            if not found:
                reading = sentences.read(turn, index, piece)
                found = [fragments.with_retraction(turn, index, c, so_far, self._claims_of) for c in reading.claims]
                skipped += reading.skipped
            for claim in found:
                claims.setdefault((claim.text, claim.slot.attribute), claim)
        return Findings(list(claims.values()), skipped)

    def _completed(self, turn: Surroundings, index: int, so_far: list[Claim]) -> list[Claim]:
        piece = turn.pieces[index]
        return (
            fragments.correction(turn, index, piece, so_far, self._claims_of)
            or fragments.answer(turn, index, piece)
            or fragments.announced(turn, index, piece)
        )
