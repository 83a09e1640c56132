"""The bridge between two topics, or where they come closest."""

from dataclasses import dataclass
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.analysis import EntityInViewRow
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.recall import RecallRequest
from turnkeep_schemas.thinking import Approach, Connection, ConnectRequest, Step, Stop
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import channels, facts
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.recall import search
from turnkeep_services.views.analysis import steps
from turnkeep_services.views.profiles import name_search

Trail = dict[UUID, tuple[UUID, WeighedFactRow] | None]
"""For each entity reached, the one before it and the fact between them."""

_SURE_NAME = 0.7
_FACTS_OF_A_TOPIC, _FACTS_COMPARED = 3, 100


@dataclass(frozen=True)
class _Side:
    entities: list[UUID]
    facts: list[UUID]


@masked
def connect(runtime: Runtime, name: str, request: ConnectRequest, origin: Origin) -> Connection:
    with read_view(runtime, name, request.channel, origin, "connect") as tx:
        known = {row["id"]: row for row in name_search.in_view(tx, request.channel) if not row["trashed"]}
    a, b = (_side(runtime, name, topic, request.channel, known, origin) for topic in (request.a, request.b))
    ends = {*a.entities, *b.entities}
    # Nearly everything is two steps from the user, so a bridge through them is the last resort.
    for usable in ({key for key, row in known.items() if not row["is_user"] or key in ends}, set(known)):
        if a.entities and b.entities and (found := _bridge(runtime, ids.user_id(name), a, b, usable, request)):
            path = [Stop.model_validate(known[entity]) for entity, _ in found]
            return Connection(path=path, facts=[Step.model_validate(fact) for _, fact in found if fact])
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        if not (
            pair := tx.first(queries.analysis.closest_pair, a=a.facts, b=b.facts, model=runtime.settings.vector_space)
        ):
            return Connection(path=[], facts=[])
        both = facts.by_ids(tx, (pair["a"], pair["b"]))
    nearest = {"a": both[pair["a"]], "b": both[pair["b"]], "similarity": round(pair["similarity"], 3)}
    return Connection(path=[], facts=[], closest=Approach.model_validate(nearest))


def _side(
    runtime: Runtime, name: str, topic: str, channel: str, known: dict[UUID, EntityInViewRow], origin: Origin
) -> _Side:
    """The entity of that name; or else what the facts on that topic mention."""
    named = [row["id"] for row in name_search.find_matches(topic, known.values()) if row["score"] >= _SURE_NAME][:1]
    asked = RecallRequest(query=topic, kinds=["fact"], k=_FACTS_OF_A_TOPIC, channel=channel, reinforce=False)
    recalled = [] if named else [UUID(item.id) for item in search.recall(runtime, name, asked, origin).items]
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        if named:
            own = tx.column(
                queries.analysis.facts_of_entity, entity=named[0], channels=channels.ids_seen_from(tx, channel)
            )
            return _Side(named, own[:_FACTS_COMPARED])
        best = facts.by_ids(tx, recalled[:1])
    mentioned = [
        key for fact in best.values() for key in fact["entity_ids"] if key in known and not known[key]["is_user"]
    ]
    return _Side(mentioned, recalled[:1] if mentioned else recalled)


def _bridge(
    runtime: Runtime, user: UUID, a: _Side, b: _Side, usable: set[UUID], request: ConnectRequest
) -> list[tuple[UUID, WeighedFactRow | None]]:
    """Breadth first from both ends. Each entity comes with the fact that leads on from it."""
    trails: list[Trail] = [dict.fromkeys(a.entities), dict.fromkeys(b.entities)]
    frontiers = [a.entities, b.entities]
    for _ in range(request.max_hops):
        if trails[0].keys() & trails[1].keys() or not all(frontiers):
            break
        side = int(len(frontiers[1]) < len(frontiers[0]))
        reached = []
        for start, end, fact in steps.beside(runtime, user, frontiers[side], request.channel):
            if end in usable and end not in trails[side] and not fact["negated"]:
                trails[side][end] = start, fact
                reached.append(end)
        frontiers[side] = reached
    halves = [[_back(trail, middle) for trail in trails] for middle in trails[0] if middle in trails[1]]
    if not halves:
        return []
    to_a, to_b = min(halves, key=lambda pair: len(pair[0]) + len(pair[1]))
    from_a = [(entity, fact) for (entity, _), (_, fact) in zip(to_a[:0:-1], to_a[-2::-1], strict=True)]
    return from_a + to_b


def _back(trail: Trail, entity: UUID) -> list[tuple[UUID, WeighedFactRow | None]]:
    """From this entity to where the trail began."""
    path: list[tuple[UUID, WeighedFactRow | None]] = []
    while before := trail[entity]:
        path.append((entity, before[1]))
        entity = before[0]
    return [*path, (entity, None)]
