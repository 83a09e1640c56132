"""The hourly promotion pass: a channel's well-used facts move to `_global`, unless they may be sensitive."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.rows import FactRow
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import Change, changing, scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.memory.confinement import find_sensitive_facts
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
    """Take sensitive facts back out of `_global`, then promote what is due. Returns the counts."""
    returned = _return_sensitive_facts(runtime, user, dry_run)
    counts = {"promoted": _promote_due_facts(runtime, user, dry_run)}
    if returned:
        counts["returned"] = returned
    return counts


def _promote_due_facts(runtime: Runtime, user: UUID, dry_run: bool) -> int:
    settings, promoted, after = runtime.settings, 0, 0
    thresholds = {"recalls": settings.promotion_recalls, "conversations": settings.promotion_conversations}
    while True:
        with changing(runtime, user, WORKER, dry_run=dry_run) as change:
            well_used = change.tx.rows(queries.promotion.promotable, **thresholds, after=after, limit=_BATCH)
            sensitive = find_sensitive_facts(change.tx, [fact["id"] for fact in well_used])
            due = [fact for fact in well_used if fact["id"] not in sensitive]
            promoted += len(due)
            if not dry_run:
                _move_to_global(change, due)
        if len(well_used) < _BATCH:
            return promoted
        after = well_used[-1]["number"]


def _move_to_global(change: Change, facts: list[FactRow]) -> None:
    settings = change.runtime.settings
    labels = as_json({"confidence": settings.promotion_confidence})
    for fact in facts:
        change.tx.run(queries.editing.label_fact, id=fact["id"], labels=labels)
        often = fact["recall_count"] >= settings.promotion_recalls
        reason = "recalled often" if often else "said in several conversations"
        change.trail.add("fact.promoted", fact=fact["id"], reason=reason)
    move(change, facts, change.tx.defaults["global"])


def _return_sensitive_facts(runtime: Runtime, user: UUID, dry_run: bool) -> int:
    """Send sensitive facts back to their channel. An older release promoted them, or they turned out so only later."""
    with runtime.db.autocommit(**scope(user)) as tx:
        sensitive = sorted(find_sensitive_facts(tx, tx.column(queries.promotion.promoted)))
    if dry_run:
        return len(sensitive)
    for start in range(0, len(sensitive), _BATCH):
        with changing(runtime, user, WORKER) as change:
            facts = change.tx.rows(queries.promotion.by_ids, ids=sensitive[start : start + _BATCH])
            for fact in facts:
                change.trail.add("fact.returned", fact=fact["id"], reason="it may be sensitive")
            move(change, facts, None)
    return len(sensitive)
