"""The trash: out of every list, summary and recall, and back whole on request."""

from datetime import datetime

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.trash import TrashedItemRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page, Paging
from turnkeep_schemas.forgetting import Trashed
from turnkeep_services.core import paging
from turnkeep_services.core.change import Change
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.memory.revision import Revision
from turnkeep_services.memory.summaries import rewrite
from turnkeep_services.patterns import strategies

_MOVES = {
    "conversations": queries.trash.move_conversations,
    "turns": queries.trash.move_turns,
    "entities": queries.trash.move_entities,
    "facts": queries.trash.move_facts,
}


def move(change: Change, chosen: Selection, restoring: datetime | None = None) -> None:
    """Into the trash; or with `restoring`, out of it, with all that went in at that moment."""
    tx = change.tx
    times = {"moment": None if restoring else tx.now, "was": restoring}
    wanted = {
        "conversations": chosen.conversations,
        "turns": chosen.turns | set(tx.column(queries.conversations.turns_in, ids=list(chosen.conversations))),
        "entities": chosen.entities,
        "facts": chosen.facts | set(tx.column(queries.trash.facts_of_entities, ids=list(chosen.entities))),
    }
    if restoring:
        # Forgetting a subject takes a fact and its turns at one moment, and the fact cannot be seen without them.
        wanted["turns"].update(tx.column(queries.trash.sources_of_facts, ids=list(wanted["facts"])))
    moved = {kind: tx.column(_MOVES[kind], ids=list(keys), **times) for kind, keys in wanted.items()}
    if restoring:
        tx.run(queries.turns.revive_conversations, ids=moved["turns"])
    verb = "restored" if restoring else "trashed"
    for key in moved["conversations"]:
        change.trail.add(f"conversation.{verb}", conversation=key)
    for key in moved["turns"]:
        change.trail.add(f"turn.{verb}", turn=key)
    for key in moved["entities"]:
        change.trail.add(f"entity.{verb}", entity=key)
    change.project("conversation", moved["conversations"])
    change.project("entity", moved["entities"])
    change.removed.update({kind: len(keys) for kind, keys in moved.items()})

    revision = Revision(change)
    revision.touch(tx.column(queries.trash.affected_claims, turns=moved["turns"], facts=moved["facts"]))
    revision.restamp(moved["turns"])
    revision.apply_changes()
    strategies.learn_strategies(change)
    rewrite.rewrite_now(change)


def contents(
    runtime: Runtime, tx: Transaction, limit: int | None, cursor: str | None = None, due_by: datetime | None = None
) -> list[TrashedItemRow]:
    at, key = paging.read_cursor(cursor, paging.EARLIEST, paging.FIRST_ID)
    kept = {"days": runtime.settings.trash_days, "document_days": runtime.settings.document_trash_days}
    return tx.rows(queries.trash.page, **kept, at=at, key=key, before=due_by, limit=limit)


def list_trash(runtime: Runtime, name: str, query: Paging) -> Page[Trashed]:
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return paging.make_page(
            Trashed, contents(runtime, tx, query.limit + 1, query.cursor), query, "trashed_at", "key"
        )
