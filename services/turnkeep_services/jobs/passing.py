"""The hourly pass that takes passing states, such as a cold, out of the current facts once they are over."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing.facts import derive_again
from turnkeep_services.memory.contradiction.passing import TIME

_BATCH = 200


def end_passed_facts(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    """Record a verdict by time on each fact whose end has come. Deriving it again queues its summaries."""
    with runtime.db.autocommit(user=user) as tx:
        due = [fact["id"] for fact in tx.rows(queries.facts.past_their_end, ids=None)]
    if dry_run:
        return {"ended": len(due)}
    ended = 0
    for start in range(0, len(due), _BATCH):
        with changing(runtime, user, WORKER) as change:
            # Read again under the lock: one may have been pinned or said again meanwhile.
            facts = change.tx.rows(queries.facts.past_their_end, ids=due[start : start + _BATCH])
            for fact in facts:
                change.tx.run(
                    queries.editing.add_fact_verdict,
                    verdict="ended",
                    claim=fact["claim_ids"][-1],
                    other=None,
                    ended_at=fact["ended_at"],
                    judge=TIME,
                )
            derive_again(change, *facts)
        ended += len(facts)
    return {"ended": ended}
