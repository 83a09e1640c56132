"""Writes derived facts, with the history, audit rows, outbox rows and stale summaries that follow."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.queries.facts import DerivedFactRow, NewFactRow
from turnkeep_infra.postgres.rows import FactRow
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
    derived: list[DerivedFactRow],
    known: dict[UUID, FactRow],
    turn_of: dict[UUID, UUID],
    fresh: set[UUID],
    reworded: set[UUID],
    grounds: Mapping[UUID, Mapping[str, str | float | None]],
) -> None:
    """`fresh` are the claims that had no fact before; `reworded` are those that were extracted anew.

    `grounds` says for each fact what decided its state.
    """
    leads = {row["id"]: turn_of[row["claim_id"]] for row in derived}
    changed: list[NewFactRow] = []
    closed = []
    for row in derived:
        if old := known.get(row["id"]):
            # What a caller has set wins over what the claims say.
            row["importance"] = old["labels"].get("importance", row["importance"])
            row["confidence"] = old["labels"].get("confidence", row["confidence"])
            if _agree_on(row.keys(), old, row) and row["claim_id"] not in reworded:
                continue
            if not _agree_on(_BELIEF, old, row):
                closed.append(row["id"])
            change.stale_summaries.update(old["entity_ids"])
        said_again = not row["hidden"] and bool(fresh.intersection(row["claim_ids"]))
        changed.append(_add_history(row, old, said_again, change.tx.now))
        for action, turn, reason in _events(row, old, turn_of, leads, fresh):
            details: JsonObject = {}
            if action in ("fact.superseded", "fact.retracted"):
                details = {"superseded_by": row["superseded_by"], **grounds.get(row["id"], {})}
            elif action == "fact.doubted":
                details = {"maybe_superseded_by": row["maybe_superseded_by"], **grounds[row["id"]]}
            change.trail.add(action, fact=row["id"], entity=row["subject_id"], turn=turn, reason=reason, **details)
        change.stale_summaries.update(row["entity_ids"])
    if closed:
        change.tx.run(queries.facts.close_versions, ids=closed)
        change.stale_summaries.update(change.tx.column(queries.judgements.entities_in_doubt, ids=closed))
    change.tx.write(queries.facts.save, changed)
    change.project("fact", (row["id"] for row in changed))


def _agree_on(columns: Iterable[str], old: Mapping[str, object], new: Mapping[str, object]) -> bool:
    return all(old[column] == new[column] for column in columns)


def _add_history(row: DerivedFactRow, old: FactRow | None, said_again: bool, now: datetime) -> NewFactRow:
    """Complete a derived fact with its times and its weight: those of a new fact, or the old ones that still apply."""
    # Weight runs on the system's clock, so that imported history does not arrive already faded.
    new: NewFactRow = {**row, "known_from": now, "retired_at": None, "used_at": now, "archived_at": None, "strength": 1}
    if old and _agree_on(_BELIEF, old, row):
        new["known_from"] = old["known_from"]
    if row["validity"] in ("ended", "retracted"):
        new["retired_at"] = old["retired_at"] if old and old["retired_at"] else now
    if old and not said_again:
        new.update({"used_at": old["used_at"], "archived_at": old["archived_at"], "strength": old["strength"]})
    return new


def _events(
    row: DerivedFactRow, old: FactRow | None, turn_of: dict[UUID, UUID], leads: dict[UUID, UUID], fresh: set[UUID]
) -> Iterator[tuple[str, UUID | None, str | None]]:
    said = [claim for claim in row["claim_ids"] if claim in fresh]
    if not old:
        yield "fact.added", turn_of[row["claim_id"]], "no standing fact says this"
    for claim in said if old else [claim for claim in said if claim != row["claim_id"]]:
        yield "fact.reinforced", turn_of[claim], "said again, with the same value"
    validity_before = old["validity"] if old else "holds"
    if row["validity"] != validity_before:
        cause = turn_of[row["claim_id"]]
        if row["superseded_by"] in leads:
            cause = leads[row["superseded_by"]]
        yield _ACTIONS[row["validity"]], cause, row["reason"] or "nothing stands against it any more"
    elif row["maybe_superseded_by"] and not (old and old["maybe_superseded_by"] == row["maybe_superseded_by"]):
        yield "fact.doubted", turn_of[row["claim_id"]], "a later fact probably outdates it"
    elif old and not said and row["hidden"] == old["hidden"]:
        yield "fact.revised", turn_of[row["claim_id"]], "its sources, entities or dates changed"
    if old and row["hidden"] != old["hidden"]:
        yield "fact.trashed" if row["hidden"] else "fact.restored", None, None


def retire_facts(change: Change, absorbed: dict[UUID, UUID], gone: list[UUID], known: dict[UUID, FactRow]) -> None:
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
