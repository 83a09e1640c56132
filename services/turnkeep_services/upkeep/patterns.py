"""The hourly pattern pass."""

from uuid import UUID

from turnkeep_services.audit import WORKER
from turnkeep_services.change import changing
from turnkeep_services.patterns import insights, strategies
from turnkeep_services.runtime import Runtime


def learn(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    with changing(runtime, user, WORKER, dry_run=dry_run) as change:
        counts = {"strategies": strategies.learn(change), "insights": insights.learn(change)}
        if any(counts.values()):
            change.trail.add("patterns.learned", counts=counts)
    return counts
