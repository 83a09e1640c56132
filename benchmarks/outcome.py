"""What a user's memory came to, without the ids and clock times that differ from run to run."""

from collections import Counter
from contextlib import closing

from benchmarks.data import Record
from benchmarks.system import System
from turnkeep.transport import user_path
from turnkeep_infra.graph.store import Graph
from turnkeep_schemas import ids

_POINTERS = ("superseded_by", "maybe_superseded_by")
_FACT = ("text", "subject", "channel", "status", "validity", "occurred_at", "ended_at", "confidence", "sources")
_ENTITY = ("name", "type", "aliases", "roles", "summary", "public_summary")
_NODE = ("name", "text", "type", "status", "channel", "audience", "summary", "occurred_at", "ended_at")
_ONCE = ("turn.accepted", "turn.consolidated", "fact.added", "entity.created")
# A new fact is linked to its nearest among those before it, so these links follow the order of arrival.
_GRAPH = """
    MATCH (a:Memory {user_key: $user})-[r]->(b) WHERE NOT r:LINKED_TO
    RETURN properties(a) AS start, labels(a) AS labels, type(r) AS type, properties(b) AS end
"""


def describe_memory(running: System, user: str) -> Counter[str]:
    """A line for each turn, fact, entity and edge."""

    def listed(what: str) -> list[Record]:
        return list(running.api.items(user_path(user, what)))

    def node(fields: Record) -> list[object]:
        return [fields["id"] if "role" in fields else "", *(str(fields.get(name, "")) for name in _NODE)]

    facts = {fact["id"]: fact for fact in running.list_facts(user)}
    with closing(Graph(running.settings)) as graph, graph.session() as session:
        edges = session.run(_GRAPH, user=str(ids.user_id(user))).data()
    lines = [
        *(["turn", turn["id"], turn["content"], turn["stage"]] for turn in listed("/turns")),
        *(
            ["fact", *map(f.get, _FACT), *(facts.get(f[p], {}).get("sources") for p in _POINTERS)]
            for f in facts.values()
        ),
        *(["entity", *map(entity.get, _ENTITY)] for entity in listed("/entities")),
        *(["edge", sorted(e["labels"]), node(e["start"]), e["type"], node(e["end"])] for e in edges),
    ]
    return Counter(str(line).replace(user, "the user") for line in lines)


def audited_twice(running: System, user: str) -> list[str]:
    rows = running.api.items(user_path(user, "/audit"))
    seen = Counter(f"{row['action']} {row[row['action'].partition('.')[0]]}" for row in rows if row["action"] in _ONCE)
    return [change for change, times in seen.items() if times > 1]
