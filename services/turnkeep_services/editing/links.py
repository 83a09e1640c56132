"""Reading, adding, removing and backfilling the links between facts."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.editing import Link
from turnkeep_schemas.errors import InvalidInput
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import facts
from turnkeep_services.memory.links import link_nearest

_BACKFILL_BATCH = 100
_BACKFILL_WINDOW = 20_000


def list_links(runtime: Runtime, name: str, fact: UUID) -> list[Link]:
    with runtime.db.snapshot(user=ids.user_id(name)) as tx:
        rows = tx.rows(queries.editing.links, fact=facts.find_fact(tx, fact)["id"])
        found = facts.by_ids(tx, (row["id"] for row in rows))
    shown = {key: row for key, row in found.items() if row["status"] != "trashed"}
    return [Link.model_validate(row | {"fact": shown[row["id"]]}) for row in rows if row["id"] in shown]


def set_link(runtime: Runtime, name: str, fact: UUID, other: UUID, linked: bool, origin: Origin) -> None:
    with changing(runtime, ids.user_id(name), origin) as change:
        first, second = (facts.find_fact(change.tx, key)["id"] for key in (fact, other))
        if first == second:
            raise InvalidInput.at("other", "must be another fact")
        change.tx.run(queries.editing.set_link, fact=first, other=second, origin="manual" if linked else "removed")
        change.trail.add("fact.linked" if linked else "fact.unlinked", fact=first, other=second)
        change.project("fact", [first, second])


def backfill_links(runtime: Runtime, name: str, origin: Origin) -> int:
    """Link every fact to its nearest few, looking much further back than the pipeline does."""
    after, linked = 0, 0
    while True:
        with changing(runtime, ids.user_id(name), origin, register=name) as change:
            rows = change.tx.rows(queries.editing.fact_ids, after=after, limit=_BACKFILL_BATCH)
            if not rows:
                change.trail.add("links.backfilled", linked=linked)
                return linked
            linked += link_nearest(change, [row["id"] for row in rows], _BACKFILL_WINDOW)
            after = rows[-1]["number"]
