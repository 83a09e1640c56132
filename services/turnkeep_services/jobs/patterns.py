"""The hourly pattern pass."""

from uuid import UUID

from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.patterns import insights, strategies


def learn_patterns(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    with changing(runtime, user, WORKER, dry_run=dry_run) as change:
        counts = {"strategies": strategies.learn_strategies(change), "insights": insights.learn_insights(change)}
        if any(counts.values()):
            change.trail.add("patterns.learned", counts=counts)
    return counts
