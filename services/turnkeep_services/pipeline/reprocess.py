"""Sending stored turns through the current extractor. `memory.rereading` decides what stays."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_services.core import users
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.runtime import Runtime

_BATCH = 2000
_MOST_LLM_FAILURES = 4


def reprocess(runtime: Runtime, name: str | None, conversation: str | None, origin: Origin) -> int:
    """Queue one user's turns, or everyone's. Returns how many."""
    queued = 0
    for user in [ids.user_id(name)] if name else users.all_ids(runtime):
        only, after = conversation and ids.conversation_id(user, conversation), 0
        while True:
            with runtime.db.transaction(user=user) as tx:
                tx.run(queries.users.lock)
                if not (rows := tx.rows(queries.editing.turn_ids, conversation=only, after=after, limit=_BATCH)):
                    break
                queued += tx.run(queries.work.requeue, ids=[row["id"] for row in rows])
                trail = Trail(runtime, user, origin)
                trail.add("turns.requeued", turns=len(rows))
                trail.write(tx)
            after = rows[-1]["number"]
            runtime.queues.wake("extract", user)
    return queued


def retry_with_llm(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    """Give the LLM another go at the turns, and the reviews, that it missed."""
    if not runtime.llm:
        return {}
    with runtime.db.transaction(user=user) as tx:
        tx.run(queries.users.lock)
        turns = tx.column(queries.llm.to_retry, most=_MOST_LLM_FAILURES, limit=_BATCH)
        if not dry_run:
            tx.run(queries.work.requeue, ids=turns)
    if not dry_run:
        runtime.queues.wake("extract" if turns else "summarize", user)
    return {"turns": len(turns)}
