"""The daily cleanup pass."""

from collections import Counter
from datetime import timedelta
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.trash import TrashedItemRow
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import forget, trash
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.memory.resolution.resolve import resolve_entities

_BATCH = 200
_REVISIONS_KEPT = 50


def clean_up(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    counts = Counter(trash_erased=_empty_trash(runtime, user, dry_run))
    # A conversation is created in the same transaction as its first turn, so none is emptied too early.
    with changing(runtime, user, WORKER, dry_run=dry_run, close_intake=True) as change:
        tx = change.tx
        idle = tx.column(
            queries.cleanup.archive_conversations, before=tx.now - timedelta(days=runtime.settings.idle_days)
        )
        empty = tx.column(queries.erasure.delete_empty_conversations, ids=None, named=[])
        for conversation in idle:
            change.trail.add("conversation.archived", conversation=conversation)
        change.project("conversation", idle + empty)
        resolve_entities(change, set(), tx.column(queries.cleanup.unmentioned_assignments))
        change.project("entity", hollow := tx.column(queries.cleanup.delete_empty_entities))
        tx.run(queries.summaries.trim_revisions, keep=_REVISIONS_KEPT)
        counts.update(
            conversations_archived=len(idle),
            conversations_removed=len(empty),
            entities_removed=change.removed["entities"] + len(hollow),
        )
    return dict(counts)


def _empty_trash(runtime: Runtime, user: UUID, dry_run: bool) -> int:
    now = runtime.clock()

    def expired(tx: Transaction, limit: int | None = _BATCH) -> list[TrashedItemRow]:
        return trash.contents(runtime, tx, limit, due_by=now)

    def choose(tx: Transaction) -> Selection:
        chosen = Selection()
        for row in expired(tx):
            chosen.add(row["kind"], row["key"])
        return chosen

    with runtime.db.autocommit(user=user) as tx:
        count = len(expired(tx, None))
    for _ in () if dry_run else range(0, count, _BATCH):
        forget.carry_out(runtime, user, choose, True, WORKER)
    return count
