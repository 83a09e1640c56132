"""Runs, which are facts in the making, and the rulings that bear on them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from uuid import UUID

from turnkeep_schemas.facts import Validity
from turnkeep_services.memory.contradiction.said import Said


@dataclass(frozen=True)
class Verdict:
    """A person's or an LLM's word on a claim, or on a pair of claims."""

    verdict: Literal["ended", "retracted", "compatible"]
    claim: UUID
    other: UUID | None = None
    ended_at: datetime | None = None
    judge: str = "caller"


@dataclass(frozen=True)
class Judgement:
    """The judge's word that a later claim, of any slot, outdates an earlier one or probably does."""

    earlier: UUID
    later: Said
    is_sure: bool
    reason: str
    score: float | None = None
    model: str | None = None
    later_claims: frozenset[UUID] = frozenset()
    """All that say the same as the later claim."""


@dataclass(eq=False)
class Run:
    """Claims that say the same thing with nothing against it in between: one fact."""

    claims: list[Said]
    validity: Validity = "holds"
    reason: str | None = None
    ended_at: datetime | None = None
    ended_by: UUID | None = None
    """A claim."""
    disputes: "list[Run]" = field(default_factory=list)
    """Earlier runs that it clashes with."""
    closed_by: str = "rules"
    judgement: Judgement | None = None
    """What ended it or, while it holds, what probably outdates it."""

    @property
    def lead(self) -> Said:
        return self.claims[0]

    @property
    def valid_from(self) -> datetime:
        return min(said.valid_from for said in self.claims)

    @property
    def passes_at(self) -> datetime | None:
        """For a passing state, the latest end that its claims give. None if any of them lasts."""
        ends = [said.claim.passes_at for said in self.claims if said.claim.passes_at]
        return max(self.valid_from, *ends) if len(ends) == len(self.claims) else None

    def has_passed_by(self, moment: datetime) -> bool:
        return self.passes_at is not None and self.passes_at < moment

    @property
    def doubted_by(self) -> UUID | None:
        """A later claim that probably outdates it."""
        return self.judgement.later.id if self.judgement and self.validity == "holds" else None

    @property
    def grounds(self) -> dict[str, str | float | None]:
        """For the audit trail: what decided its present state."""
        if self.judgement:
            return {"decided_by": "judge", "score": self.judgement.score, "model": self.judgement.model}
        return {"decided_by": self.closed_by}

    def close(
        self, validity: Validity, reason: str, when: datetime | None, by: UUID | None, closed_by: str = "rules"
    ) -> None:
        self.closed_by = closed_by
        self.validity, self.reason, self.ended_by, self.judgement = validity, reason, by, None
        self.ended_at = max(when, self.valid_from) if when and validity == "ended" else None
