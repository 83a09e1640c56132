"""A turn as the extractors see it, and what they make of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol
from uuid import UUID

from turnkeep_infra.postgres.database import Row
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

    @classmethod
    def from_row(cls, row: Row) -> "Utterance":
        at = row["at"] if isinstance(row["at"], datetime) else datetime.fromisoformat(row["at"])
        details = row.get("fact_details")
        return cls(
            UUID(str(row["id"])),
            row["content"],
            date_wording.to_local_time(at, row["utc_offset"]),
            row["role"],
            row["speaker"],
            tuple(map(cls.from_row, row.get("context", ()))),
            None if details is None else StoredDetails.model_validate(details),
            (row.get("conversation_id"), row.get("channel_id")),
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
