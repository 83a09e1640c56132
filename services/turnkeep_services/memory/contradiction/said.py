"""A claim in its setting: when it was said, and which entities it turned out to be about."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from turnkeep_schemas.claims import Claim


@dataclass(frozen=True, eq=False)
class Said:
    id: UUID
    claim: Claim
    turn: UUID
    conversation: UUID
    at: datetime
    sequence: tuple[int, int] = (0, 0)
    """Orders turns that have the same time."""
    value_entity: UUID | None = None
    member: bool = True
    """False for a claim of another slot, which is here only because it may end one of this slot's."""

    @cached_property
    def order(self) -> tuple[object, ...]:
        return self.at, self.sequence, self.claim.start, self.claim.end, self.claim.text

    @property
    def occurred_at(self) -> datetime:
        return self.claim.occurred_at or self.at

    @property
    def valid_from(self) -> datetime:
        """A plan for next year is true from the moment it is made."""
        return min(self.occurred_at, self.at)
