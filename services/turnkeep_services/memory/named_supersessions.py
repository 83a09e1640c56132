"""A fact that is given directly can name the fact that it replaces."""

from collections.abc import Collection
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_services.core.change import Change


def record_supersessions(change: Change, turns: Collection[UUID]) -> list[UUID]:
    """Record the caller's verdicts, before the turns' new claims have facts. Returns the claims that they end."""
    rows = change.tx.rows(queries.editing.named_supersessions, turns=list(turns))
    for row in rows:
        change.tx.run(
            queries.editing.add_fact_verdict,
            verdict="ended",
            claim=row["ended_claim"],
            other=row["new_claim"],
            ended_at=row["at"],
            judge="caller",
        )
    return [row["ended_claim"] for row in rows]
