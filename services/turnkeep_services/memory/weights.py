"""Weights: the daily pass that archives what has faded, and changing a weight on request."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.weights import ReweighedFactRow
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime

_BATCH = 1000


def _follow(change: Change, rows: Sequence[ReweighedFactRow]) -> None:
    change.project("fact", (row["id"] for row in rows))
    change.stale_summaries.update(entity for row in rows for entity in row["entity_ids"])


def fade_facts(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    counts = Counter(archived=0, revived=0)
    while True:
        with changing(runtime, user, WORKER, dry_run=dry_run) as change:
            rows = change.tx.rows(
                queries.weights.fade, least=runtime.settings.archive_below, limit=None if dry_run else _BATCH
            )
            for row in rows:
                counts[what := "archived" if row["archived"] else "revived"] += 1
                change.trail.add(f"fact.{what}", fact=row["id"], reason="its weight crossed the threshold")
            _follow(change, rows)
        if dry_run or len(rows) < _BATCH:
            return dict(counts)


def reweigh_fact(
    change: Change, facts: list[UUID], *, to: float | None = None, factor: float = 1, gain: float = 0, uses: int = 0
) -> None:
    """Set the weights, or scale and raise them; then archive or revive each fact as its weight says."""
    change.tx.run(queries.weights.set_weight, ids=facts, weight=to, factor=factor, gain=gain, uses=uses)
    _follow(
        change, change.tx.rows(queries.weights.follow_weight, ids=facts, least=change.runtime.settings.archive_below)
    )
