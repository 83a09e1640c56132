"""One step in the graph, found in Neo4j and confirmed in Postgres."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import channels, facts

_SECONDS = 5


class Step(NamedTuple):
    start: UUID
    end: UUID
    fact: WeighedFactRow


def beside(
    runtime: Runtime, user: UUID, entities: Collection[UUID], channel: str, among: bool = False, trashed: bool = False
) -> list[Step]:
    """To each entity that shares a standing fact with one of these; with `among`, from its subject to these only."""
    starts = list(map(str, entities))
    found = runtime.graph.read(
        "read.beside", _SECONDS, entities=starts, among=starts if among else None, channels=channels.seen_from(channel)
    )
    with runtime.db.autocommit(user=user) as tx:
        stored = facts.by_ids(tx, {UUID(fact) for row in found for fact in row["facts"]})
    seen, steps = channels.seen_from(channel), []
    for row in found:
        start, end = UUID(row["start"]), UUID(row["end"])
        for fact in filter(None, (stored.get(UUID(key)) for key in row["facts"])):
            standing = fact["validity"] in ("holds", "disputed") and (trashed or fact["status"] != "trashed")
            if standing and {start, end} <= set(fact["entity_ids"]) and (seen is None or fact["channel"] in seen):
                steps.append(Step(start, end, fact))
                break
    return steps
