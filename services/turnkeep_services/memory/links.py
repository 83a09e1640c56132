"""Links between facts that are close in meaning."""

from collections.abc import Sequence
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_services.core.change import Change

_NEAREST = 3
_LEAST_SIMILARITY = 0.5
_RECENT_FACTS = 500


def link_nearest(change: Change, facts: Sequence[UUID], window: int = _RECENT_FACTS) -> int:
    """Link each fact to its nearest few among the `window` before it. Returns the number of new links."""
    if not facts:
        return 0
    linked = change.tx.column(
        queries.facts.link_nearest,
        ids=list(facts),
        model=change.runtime.settings.vector_space,
        window=window,
        count=_NEAREST,
        least=_LEAST_SIMILARITY,
    )
    change.project("fact", linked)
    return len(linked)
