"""Writes derived facts, with the history, audit rows, outbox rows and stale summaries that follow."""

from collections.abc import Iterator
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Row
from turnkeep_services.core.change import Change

# A change to one of these closes a version, so that `known_at` can tell what was believed before.
_BELIEF = ("validity", "occurred_at", "valid_from", "ended_at", "superseded_by")
_ACTIONS = {
    "holds": "fact.reinstated",
    "ended": "fact.superseded",
    "retracted": "fact.retracted",
    "disputed": "fact.disputed",
}


def save_facts(
    change: Change,
    derived: list[Row],
    known: dict[UUID, Row],
    turn_of: dict[UUID, UUID],
    fresh: set[UUID],
    reworded: set[UUID],
) -> None:
    """`fresh` are the claims that had no fact before; `reworded` are those that were extracted anew."""
    now = change.tx.now
    leads = {row["id"]: turn_of[row["claim_id"]] for row in derived}
    changed: list[Row] = []
    closed, mentioned = [], set()
    for row in derived:
        old = known.get(row["id"], {})
        row |= {field: value for field, value in old.get("labels", {}).items() if field in ("importance", "confidence")}
        if old and all(old[field] == row[field] for field in row) and row["claim_id"] not in reworded:
            continue
        believed = bool(old) and all(old[field] == row[field] for field in _BELIEF)
        said_again = not row["hidden"] and bool(fresh.intersection(row["claim_ids"]))
        retired = row["validity"] in ("ended", "retracted")
        if old and not believed:
            closed.append(row["id"])
        if said_again:
            mentioned.update(row["entity_ids"])
        # Weight runs on the system's clock, so that imported history does not arrive already faded.
        use = {"used_at": now, "archived_at": None, "strength": 1} if said_again or not old else {}
        times = {
            "known_from": old["known_from"] if believed else now,
            "retired_at": old.get("retired_at") or now if retired else None,
        }
        changed.append({name: old.get(name) for name in ("used_at", "archived_at", "strength")} | row | use | times)
        for action, turn, reason in _events(row, old, turn_of, leads, fresh):
            by = {"superseded_by": row["superseded_by"]} if action in ("fact.superseded", "fact.retracted") else {}
            change.trail.add(action, fact=row["id"], entity=row["subject_id"], turn=turn, reason=reason, **by)
        change.stale_summaries.update(row["entity_ids"], old.get("entity_ids", ()))
    if closed:
        change.tx.run(queries.facts.close_versions, ids=closed)
    change.tx.write(queries.facts.save, changed)
    change.project("fact", (row["id"] for row in changed))
    if mentioned:
        change.project("entity", change.tx.column(queries.entities.revive, ids=list(mentioned)))


def _events(
    row: Row, old: Row, turn_of: dict[UUID, UUID], leads: dict[UUID, UUID], fresh: set[UUID]
) -> Iterator[tuple[str, UUID | None, str | None]]:
    said = [claim for claim in row["claim_ids"] if claim in fresh]
    if not old:
        yield "fact.added", turn_of[row["claim_id"]], "no standing fact says this"
    for claim in said if old else [claim for claim in said if claim != row["claim_id"]]:
        yield "fact.reinforced", turn_of[claim], "said again, with the same value"
    if row["validity"] != old.get("validity", "holds"):
        cause = leads.get(row["superseded_by"], turn_of[row["claim_id"]])
        yield _ACTIONS[row["validity"]], cause, row["reason"] or "nothing stands against it any more"
    elif old and not said and row["hidden"] == old["hidden"]:
        yield "fact.revised", turn_of[row["claim_id"]], "its sources, entities or dates changed"
    if old and row["hidden"] != old["hidden"]:
        yield "fact.trashed" if row["hidden"] else "fact.restored", None, None


def retire_facts(change: Change, absorbed: dict[UUID, UUID], gone: list[UUID], known: dict[UUID, Row]) -> None:
    absorbed = {old: into for old, into in absorbed.items() if known[old]["merged_into"] != into}
    change.tx.write(queries.facts.absorb, [{"id": old, "merged_into": into} for old, into in absorbed.items()])
    if gone:
        change.tx.run(queries.facts.delete, ids=gone)
    for fact in (*absorbed, *gone):
        if known[fact]["merged_into"]:
            continue
        change.stale_summaries.update(known[fact]["entity_ids"])
        if fact in absorbed:
            change.trail.add("fact.merged", fact=fact, reason="it repeats another", merged_into=absorbed[fact])
        else:
            change.removed["facts"] += 1
            change.trail.add("fact.removed", fact=fact, reason="no claim is left")
    change.project("fact", [*absorbed, *gone])
