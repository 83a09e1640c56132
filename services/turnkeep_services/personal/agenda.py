"""Goals, tasks and the reminders that are due."""

from operator import itemgetter
from typing import Literal
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_infra.postgres.queries.intentions import SaidFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, Page
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.facts import MANUAL_CONVERSATION, StoredDetails
from turnkeep_schemas.steering import GoalEdit, GoalQuery, Intention, NewIntention, ReminderQuery, TaskEdit, TaskQuery
from turnkeep_schemas.turns import Turn
from turnkeep_services.core import paging
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing.declaring import declare_fact
from turnkeep_services.lookup import channels, facts
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.personal import intentions

Kind = Literal["goal", "task"]

UNFINISHED = ("open", "reopened", "active", "blocked")

_place = itemgetter("due_at", "number")


def load_said(tx: Transaction, channel: str, latest: int | None = None) -> list[SaidFactRow]:
    return tx.rows(queries.intentions.facts_as_said, channels=channels.ids_seen_from(tx, channel), latest=latest)


def tracked(tx: Transaction, channel: str) -> list[intentions.TrackedFact]:
    return sorted(intentions.tracked(load_said(tx, channel), channel), key=lambda row: row["number"])


def list_intentions(
    runtime: Runtime, name: str, kind: Kind, query: GoalQuery | TaskQuery, origin: Origin
) -> Page[Intention]:
    (after,) = paging.read_cursor(query.cursor, 0)
    wanted = {"open", "reopened"} if query.status == "open" else {query.status}
    with read_view(runtime, name, query.channel, origin, f"{kind}s") as tx:
        rows = [row for row in tracked(tx, query.channel) if row["kind"] == kind and row["number"] > after]
    return paging.make_page(
        Intention, [row for row in rows if not query.status or row["status"] in wanted], query, "number"
    )


@masked
def list_reminders(runtime: Runtime, name: str, query: ReminderQuery, origin: Origin) -> Page[Intention]:
    """What is unfinished and due by then, the longest overdue first."""
    by = query.by or runtime.clock()
    after = paging.read_cursor(query.cursor, paging.EARLIEST, 0)
    with read_view(runtime, name, query.channel, origin, "reminders") as tx:
        rows = [row for row in tracked(tx, query.channel) if row["status"] in UNFINISHED and not row["archived"]]
    due = [row for row in rows if row["due_at"] and row["due_at"] <= by and _place(row) > after]
    return paging.make_page(Intention, sorted(due, key=_place), query, "due_at", "number")


def _one(tx: Transaction, kind: Kind, fact: UUID) -> Intention:
    for row in tracked(tx, ALL_CHANNELS):
        if (row["id"], row["kind"]) == (fact, kind):
            return Intention.model_validate(row)
    raise NotFound(f"This user has no such {kind}.")


def _label(change: Change, fact: UUID, labels: dict[str, object]) -> None:
    change.tx.run(queries.editing.label_fact, id=fact, labels=as_json(labels))
    change.trail.add("fact.edited", fact=fact, fields=sorted(labels))


def add_intention(runtime: Runtime, name: str, kind: Kind, new: NewIntention, origin: Origin) -> Intention:
    turn = Turn(id=new.id, content=new.text, channel=new.channel, conversation=MANUAL_CONVERSATION)
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        # The same words with another date are another task.
        attribute = f"{kind} due {new.due_at.timestamp():.0f}" if new.due_at else kind
        fact = declare_fact(change, turn, StoredDetails(kind=kind, attribute=attribute))
        _label(change, fact, {"kind": kind, "due_at": new.due_at} if new.due_at else {"kind": kind})
        return _one(change.tx, kind, fact)


def edit_intention(
    runtime: Runtime, name: str, kind: Kind, key: UUID, wanted: GoalEdit | TaskEdit, origin: Origin
) -> Intention:
    """What is set by hand stands until a later turn says otherwise."""
    with changing(runtime, ids.user_id(name), origin) as change:
        before = _one(change.tx, kind, facts.find_fact(change.tx, key)["id"])
        labels: dict[str, object] = {"due_at": wanted.due_at or "never"} if "due_at" in wanted.model_fields_set else {}
        if status := wanted.status:
            reopened = status == "open" and before.status != "open"
            labels |= {"progress": "reopened" if reopened else status, "progress_at": change.tx.now}
        _label(change, before.id, labels)
        return _one(change.tx, kind, before.id)
