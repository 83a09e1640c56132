"""A turn as the extractors see it, and what they make of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol
from uuid import UUID

from turnkeep_infra.postgres.queries.turns import EarlierTurnJson, TurnToExtractRow
from turnkeep_schemas.claims import THE_USER, Claim, LlmOutcome, Reference
from turnkeep_schemas.facts import StoredDetails
from turnkeep_services.language import date_wording

CONTEXT_TURNS = 4


@dataclass(frozen=True)
class Utterance:
    id: UUID
    content: str
    at: datetime
    """In the speaker's time zone."""
    role: str = "user"
    speaker: str | None = None
    context: "tuple[Utterance, ...]" = ()
    """The few turns before it, oldest first."""
    details: StoredDetails | None = None
    thread: tuple[UUID | None, ...] = ()
    """Its conversation and channel."""
    is_section: bool = False
    """It is a section of a document."""
    wanted_whole: bool = False
    """Every clause is to give a claim, whether or not it is worth remembering."""

    @classmethod
    def from_row(cls, row: TurnToExtractRow) -> "Utterance":
        details = row["fact_details"]
        return cls(
            id=row["id"],
            content=row["content"],
            at=date_wording.to_local_time(row["at"], row["utc_offset"]),
            role=row["role"],
            speaker=row["speaker"],
            context=tuple(map(cls._from_earlier_turn, row["context"])),
            details=None if details is None else StoredDetails.model_validate(details),
            thread=(row["conversation_id"], row["channel_id"]),
            is_section=row["is_section"],
        )

    @classmethod
    def _from_earlier_turn(cls, turn: EarlierTurnJson) -> "Utterance":
        return cls(
            id=UUID(turn["id"]),
            content=turn["content"],
            at=date_wording.to_local_time(datetime.fromisoformat(turn["at"]), turn["utc_offset"]),
            role=turn["role"],
            speaker=turn["speaker"],
            thread=(None, None),
        )

    @property
    def voice(self) -> Reference:
        """Who "I" is."""
        return Reference(name=self.speaker, type="person", typed=True, speaker=True) if self.speaker else THE_USER


@dataclass
class Findings:
    claims: list[Claim] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Words that gave no claim, and why."""
    llm: LlmOutcome | None = None


class Extractor(Protocol):
    def extract(self, turns: Sequence[Utterance]) -> list[Findings]:
        """What was found in each turn, in the same order."""
