"""From the entities that a question names to those related to them, through Neo4j."""

from dataclasses import dataclass
from uuid import UUID

from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import channels

HUB_DEGREE = 300
_SECONDS = 1.0
_MOST_WALKS_KEPT = 64


@dataclass(frozen=True)
class Hop:
    entity: UUID
    via: list[UUID]
    """The facts that lead to it."""


Walks = dict[object, list[Hop]]


def walk(runtime: Runtime, named: list[UUID], channel: str, hops: int, known: Walks) -> list[Hop]:
    """`known` holds walks of the graph as it still is: a conversation keeps coming back to the same few names.

    Raises Unavailable while the graph is away, also when it need not be asked.
    """
    key = frozenset(named), channel, hops
    if not named or key in known:
        runtime.graph.check(_SECONDS)
        return known.get(key, [])
    (row,) = runtime.graph.read(
        "read.related",
        _SECONDS,
        entities=[str(entity) for entity in named],
        channels=channels.seen_from(channel),
        hub_degree=HUB_DEGREE,
        hops=hops,
    )
    if len(known) >= _MOST_WALKS_KEPT:
        known.clear()
    found = known[key] = [Hop(UUID(entity), [UUID(fact) for fact in via]) for entity, *via in row["paths"]]
    return found
