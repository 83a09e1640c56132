"""The index of a memory, a node opened up, and a node's neighbours."""

from collections import Counter, defaultdict
from contextlib import suppress
from uuid import UUID

from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.entities import ListedEntityRow
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.overview import Domain, Expansion, MemoryIndex, Neighbour, NeighbourQuery, Node, NodeQuery
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import scope
from turnkeep_services.core.masking import mask_replies, masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import channels, current_facts, entities, entity_views, facts, turns

_GRAPH_SECONDS = 5


def _fact_node(fact: WeighedFactRow, weight: float) -> Node:
    return Node(id=fact["id"], kind="fact", name=fact["text"], type=fact["kind"], weight=round(weight, 4))


def _entity_node(entity: ListedEntityRow, weight: float) -> Node:
    return Node(id=entity["id"], kind="entity", name=entity["name"], type=entity["type"], weight=round(weight, 4))


@masked
def get_index(runtime: Runtime, name: str, query: NodeQuery, origin: Origin) -> MemoryIndex:
    by_domain: defaultdict[str, list[float]] = defaultdict(list)
    by_entity: Counter[UUID] = Counter()
    with channels.read_view(runtime, name, query.channel, origin, "index") as tx:
        for row in (outlines := current_facts.load_outlines(tx, query.channel)):
            by_domain[row["domain"]].append(row["weight"])
            by_entity.update(dict.fromkeys(row["entity_ids"], row["weight"]))
        heaviest = dict(by_entity.most_common(query.limit))
        named = entities.by_ids(tx, heaviest, query.channel)
        weightiest = current_facts.load_in_full(tx, outlines[: query.limit], query.channel)
    domains = [Domain(name=name, facts=len(all_), weight=round(sum(all_), 4)) for name, all_ in by_domain.items()]
    return MemoryIndex(
        domains=sorted(domains, key=lambda domain: (-domain.weight, domain.name)),
        entities=[_entity_node(named[key], weight) for key, weight in heaviest.items() if key in named],
        facts=[_fact_node(row, row["weight"]) for row in weightiest],
    )


def _in_view(tx: Transaction, fact: WeighedFactRow, channel: str) -> bool:
    seen = channels.ids_seen_from(tx, channel)
    return fact["status"] != "trashed" and (seen is None or fact["channel_id"] in seen)


def _find_entity(tx: Transaction, node: UUID, channel: str) -> ListedEntityRow | None:
    with suppress(NotFound):
        if not (entity := entities.find_entity(tx, node, channel))["trashed_at"]:
            return entity
    return None


def _find_fact(tx: Transaction, node: UUID, channel: str) -> WeighedFactRow:
    """Find a node that has turned out to be no entity."""
    with suppress(NotFound):
        if _in_view(tx, fact := facts.find_fact(tx, node), channel):
            entity_views.rename_subjects(tx, [fact], channel)
            return fact
    raise NotFound("This user has no such entity or fact in that channel's view.")


@masked
def expand_node(runtime: Runtime, name: str, node: UUID, query: NodeQuery, origin: Origin) -> Expansion:
    with channels.read_view(runtime, name, query.channel, origin, "expand") as tx:
        if entity := _find_entity(tx, node, query.channel):
            outlines = current_facts.load_outlines(tx, query.channel, entity["id"])
            weight, own = (
                sum(o["weight"] for o in outlines),
                current_facts.load_in_full(tx, outlines[: query.limit], query.channel),
            )
            return Expansion.model_validate(
                {"node": _entity_node(entity, weight), "entities": [entity], "facts": own, "turns": []}
            )
        row = _find_fact(tx, node, query.channel)
        named = entities.by_ids(tx, row["entity_ids"], query.channel)
        said = turns.by_ids(tx, (ids.turn_id(tx.defaults["user"], source["turn"]) for source in row["sources"]))
        # A promoted fact is everyone's, and the turn that said it is still its channel's.
        seen = channels.ids_seen_from(tx, query.channel)
        said = [turn for turn in said if seen is None or turn["channel_id"] in seen][-query.limit :]
        parts = {"entities": list(named.values()), "facts": [row], "turns": said}
        return Expansion.model_validate({"node": _fact_node(row, row["weight"]), **parts})


def list_neighbours(runtime: Runtime, name: str, node: UUID, query: NeighbourQuery, origin: Origin) -> list[Neighbour]:
    """Found in Neo4j and confirmed in Postgres, weightiest first."""
    with runtime.db.autocommit(**scope(ids.user_id(name))) as tx:
        if entity := _find_entity(tx, node, query.channel):
            start = _entity_node(entity, 0)
        else:
            start = _fact_node(_find_fact(tx, node, query.channel), 0)
    edges = runtime.graph.read(
        f"read.neighbours_of_{start.kind}", _GRAPH_SECONDS, id=str(start.id), channels=channels.seen_from(query.channel)
    )
    with channels.read_view(runtime, name, query.channel, origin, "neighbours") as tx:
        leading = facts.by_ids(tx, {UUID(edge["via"]) for edge in edges})
        leading = {key: fact for key, fact in leading.items() if _in_view(tx, fact, query.channel)}
        named = entities.by_ids(tx, {UUID(edge["id"]) for edge in edges if edge["kind"] == "entity"}, query.channel)
    found = []
    for edge in edges:
        via, key = leading.get(UUID(edge["via"])), UUID(edge["id"])
        if via is None or via["weight"] < query.min_weight:
            continue
        if key in named and not named[key]["trashed_at"]:
            end = _entity_node(named[key], via["weight"])
        elif key in leading:
            end = _fact_node(leading[key], via["weight"])
        else:
            continue
        found.append(Neighbour(**dict(end), relation=edge["relation"], via=via["id"]))
    return mask_replies(sorted(found, key=lambda near: (-near.weight, near.name, near.relation))[: query.limit])
