"""Keeps the work on a crowded slot bounded: only the stretch of it that a change can reach is played again.

Someone who logs a habit every day has thousands of claims in one slot. A new one reaches the facts nearest to it in
time, those with its value, those that it ends, and the latest states. The facts beside those are played too, for what
they do to the others, but are left as they are. If that regroups one of them after all, the whole slot is played.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_infra.postgres.queries.facts import DerivedFactRow
from turnkeep_infra.postgres.rows import FactRow
from turnkeep_services.memory.contradiction.runs import Run

WholeSlot = tuple[UUID, UUID, str, str | None]
"""Channel, owner, attribute and topic. The topic is None where the caller has declared one value for all of them."""

_MOST_CLAIMS_PLAYED_WHOLE = 60
# A change as large as an import touches most of a slot anyway.
_MOST_CHANGES = 1000


@dataclass
class Stretch:
    claims: set[UUID] = field(default_factory=set)
    bystanders: set[UUID] = field(default_factory=set)
    """Facts that are played but not saved."""
    long_facts: set[UUID] = field(default_factory=set)
    """Facts of which only the first and the last claims are played."""

    def has_kept_its_edges(self, runs: Sequence[Run], previous: Mapping[UUID, UUID | None]) -> bool:
        """Whether each bystander is still a run of its own, and each long fact at most gained claims at its end."""
        seen: set[UUID] = set()
        for run in runs:
            facts = [previous[said.id] for said in run.claims]
            for fact in (self.bystanders | self.long_facts).intersection(facts):
                others = facts[facts.count(fact) :]
                if fact in seen or any(others) or (others and fact in self.bystanders):
                    return False
                seen.add(fact)
        return True


def describe_slots(slots: Sequence[WholeSlot], stretches: Mapping[int, Stretch]) -> list[dict[str, object]]:
    """The slots as the queries take them, each numbered by its place."""
    described: list[dict[str, object]] = []
    for index, (channel, owner, attribute, topic) in enumerate(slots):
        key = {"channel_id": channel, "owner_id": owner, "attribute": attribute, "topic": topic}
        described.append({**key, "slot": index, "listed": stretches[index].claims if index in stretches else None})
    return described


def choose_stretches(
    tx: Transaction, slots: Sequence[WholeSlot], claims: Collection[UUID], facts: Collection[UUID]
) -> dict[int, Stretch]:
    """Choose a stretch of each crowded slot, by its place in `slots`. `claims` and `facts` are those that changed."""
    if max(len(claims), len(facts)) > _MOST_CHANGES:
        return {}
    stretches = {}
    described = as_json(describe_slots(slots, {}))
    for index in tx.column(queries.claims.crowded_slots, slots=described, most=_MOST_CLAIMS_PLAYED_WHOLE):
        channel, owner, attribute, topic = slots[index]
        slot = {"channel": channel, "owner": owner, "attribute": attribute, "topic": topic}
        stretch = stretches[index] = Stretch()
        for row in tx.rows(queries.claims.stretch, **slot, claims=list(claims), facts=list(facts)):
            stretch.claims.update(row["claim_ids"])
            if row["fact_id"] and not row["is_reached"]:
                stretch.bystanders.add(row["fact_id"])
            elif row["fact_id"] and row["is_long"]:
                stretch.long_facts.add(row["fact_id"])
    return stretches


def add_unplayed_claims(row: DerivedFactRow, old: FactRow) -> None:
    """Complete a long fact with what the claims in its middle gave it."""
    row["claim_ids"] = list(dict.fromkeys([*old["claim_ids"], *row["claim_ids"]]))
    row["entity_ids"] = sorted({*old["entity_ids"], *row["entity_ids"]})
    row["anchor_id"] = old["anchor_id"] or row["anchor_id"]
    row["importance"] = max(old["importance"], row["importance"])
    row["confidence"] = max(old["confidence"], row["confidence"])
    row["lasting"] = old["lasting"] or row["lasting"]
    row["occurred_at"] = min(old["occurred_at"], row["occurred_at"])
    row["valid_from"] = min(old["valid_from"], row["valid_from"])
