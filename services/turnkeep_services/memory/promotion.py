"""The hourly promotion pass: a channel's well-used facts move to `_global`."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.rows import FactRow
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.memory.revision import Revision

_BATCH = 200


def move(change: Change, facts: list[FactRow], channel: UUID | None) -> None:
    """To a channel, or with None, back to where each claim was made."""
    revision = Revision(change)
    for fact in facts:
        revision.touch(fact["claim_ids"])
        # Facts supersede within a channel, so what this one replaced would stand again once it has left.
        for old in change.tx.rows(queries.promotion.replaced_by, id=fact["id"]) if channel else ():
            claims = {"claim": old["claim_ids"][-1], "other": fact["claim_id"]}
            change.tx.run(
                queries.editing.add_fact_verdict,
                **claims,
                verdict=old["validity"],
                ended_at=old["ended_at"],
                judge="promotion",
            )
        change.tx.run(queries.promotion.move_claims, id=fact["id"], channel=channel)
    revision.apply_changes()


def promote(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    settings, promoted = runtime.settings, 0
    thresholds = {"recalls": settings.promotion_recalls, "conversations": settings.promotion_conversations}
    while True:
        with changing(runtime, user, WORKER, dry_run=dry_run) as change:
            due = change.tx.rows(queries.promotion.promotable, **thresholds, limit=None if dry_run else _BATCH)
            promoted += len(due)
            for fact in [] if dry_run else due:
                change.tx.run(
                    queries.editing.label_fact,
                    id=fact["id"],
                    labels=as_json({"confidence": settings.promotion_confidence}),
                )
                often = fact["recall_count"] >= settings.promotion_recalls
                change.trail.add(
                    "fact.promoted",
                    fact=fact["id"],
                    reason="recalled often" if often else "said in several conversations",
                )
            move(change, [] if dry_run else due, change.tx.defaults["global"])
        if dry_run or len(due) < _BATCH:
            return {"promoted": promoted}
