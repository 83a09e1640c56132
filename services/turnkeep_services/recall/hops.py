"""From the entities that a question names to those related to them, through Neo4j."""

from dataclasses import dataclass
from uuid import UUID

from turnkeep_services.recall import view
from turnkeep_services.runtime import Runtime

HUB_DEGREE = 300
_SECONDS = 1.0


@dataclass(frozen=True)
class Hop:
    entity: UUID
    via: list[UUID]
    """The facts that lead to it."""


def walk(runtime: Runtime, named: list[UUID], channel: str, hops: int) -> list[Hop]:
    """Raises Unavailable while the graph is away, also when there is nowhere to start from."""
    if not named:
        runtime.graph.check(_SECONDS)
        return []
    (row,) = runtime.graph.read(
        "read.related",
        _SECONDS,
        entities=[str(entity) for entity in named],
        channels=view.channels(channel),
        hub_degree=HUB_DEGREE,
        hops=hops,
    )
    return [Hop(UUID(entity), [UUID(fact) for fact in via]) for entity, *via in row["paths"]]
