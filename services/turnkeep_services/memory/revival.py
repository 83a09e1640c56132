"""An entity leaves the trash once a fact in sight mentions it, and brings the facts that went in with it."""

from collections.abc import Collection
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_services.core.change import Change


def revive_entities(change: Change, restored: Collection[UUID], said: Collection[UUID]) -> list[UUID]:
    """Revive the entities of facts that were just `restored` or `said`. Returns the claims to derive again."""
    tx = change.tx
    if not restored and not said:
        return []
    mentions = tx.rows(queries.trash.mentions_of_trashed, facts=[*restored, *said])
    moved: list[UUID] = []
    for row in mentions:
        # An old turn that is only read now, or read again, does not name the entity anew.
        if row["was_said_before"] and row["fact_id"] not in restored:
            moved += tx.column(queries.trash.move_facts, ids=[row["fact_id"]], moment=row["trashed_at"], was=None)
    hidden = set(moved)
    for entity, row in {row["entity_id"]: row for row in mentions if row["fact_id"] not in hidden}.items():
        tx.run(queries.trash.move_entities, ids=[entity], moment=None, was=row["trashed_at"])
        change.trail.add("entity.restored", entity=entity, reason="a fact mentions it again")
        change.project("entity", [entity])
        change.removed["entities"] += 1
        # Saying a name must not undo a request to forget all about it.
        if not row["went_with_turns"]:
            own = tx.column(queries.trash.facts_of_entities, ids=[entity])
            back = tx.column(queries.trash.move_facts, ids=own, moment=None, was=row["trashed_at"])
            change.removed["facts"] += len(back)
            moved += back
    if not moved:
        return []
    return tx.column(queries.trash.affected_claims, turns=[], facts=moved)
