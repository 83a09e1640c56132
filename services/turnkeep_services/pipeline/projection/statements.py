"""The present state of some nodes, as the Cypher statements that make Neo4j match it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar
from uuid import UUID

from turnkeep_infra.graph.store import Statement
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.graph import EntityNodeRow, FactNodeRow, OutboxRow, TurnNodeRow
from turnkeep_infra.postgres.statements import Query
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_services.language.secrets import mask_secrets

Properties = dict[str, object]
"""What Neo4j is sent for one node, by the names that the Cypher statements use."""
NodeRow = TypeVar("NodeRow")

_KINDS = {
    "fact": "facts",
    "entity": "entities",
    "turn": "turns",
    "conversation": "conversations",
    "channel": "channels",
}
_NOT_PROPERTIES = {"turn_id", "conversation_id", "channel_id", "entities", "sources", "summaries"}


class Batch:
    """Outbox rows, widened by the still waiting rows of the nodes that their edges lead to."""

    def __init__(self, tx: Transaction, user: UUID, user_name: str | None, due: list[OutboxRow]) -> None:
        self._tx = tx
        self._user = {"user": user_name, "user_key": str(user)}
        self._wanted: defaultdict[str, set[UUID]] = defaultdict(set)
        self.numbers: set[int] = set()
        self._take(due)
        self._take_waiting(set().union(*self._wanted.values()))
        self._facts = self._load("fact", queries.graph.facts)
        self._take_waiting(
            {UUID(s["turn"]) for f in self._facts for s in f["sources"]}, *(f["entities"] for f in self._facts)
        )
        self._turns = self._load("turn", queries.graph.turns)
        self._take_waiting(*(turn["entities"] for turn in self._turns))
        self._entities = self._load("entity", queries.graph.entities)
        self._containers = tx.rows(
            queries.graph.containers,
            channels=list(self._wanted["channel"] | {turn["channel_id"] for turn in self._turns}),
            conversations=list(self._wanted["conversation"] | {turn["conversation_id"] for turn in self._turns}),
        )
        self._turn_of = self._map_nodes_to_turns()
        stamps = tx.rows(queries.graph.stamps, ids=list(set(self._turn_of.values())))
        self._stamps = {
            row["id"]: {"writer": row["writer"], "door": row["door"], "conversation": row["conversation"]}
            for row in stamps
        }

    def _map_nodes_to_turns(self) -> dict[UUID, UUID]:
        """Each node that is to be in the graph, with the turn whose stamp it bears."""
        return {
            **{row["id"]: row["turn_id"] for row in self._facts},
            **{row["key"]: row["turn_id"] for row in self._turns},
            **{row["id"]: row["turn_id"] for row in self._entities},
            **{row["key"]: row["turn_id"] for row in self._containers if row["turn_id"]},
        }

    def _take(self, rows: list[OutboxRow]) -> None:
        for row in rows:
            if row["kind"] != "wipe":
                self.numbers.add(row["number"])
                self._wanted[row["kind"]].add(row["item_id"])

    def _take_waiting(self, *groups: Iterable[UUID]) -> None:
        if items := set().union(*groups):
            self._take(self._tx.rows(queries.graph.waiting, ids=list(items)))

    def _load(self, kind: str, query: Query[NodeRow]) -> list[NodeRow]:
        return self._tx.rows(query, ids=list(self._wanted[kind])) if self._wanted[kind] else []

    def _node(self, row: Mapping[str, object], turn: UUID, **extra: object) -> Properties:
        """Each node says whose it is, who wrote it, in which conversation and through which door."""
        properties = {name: _plain(value) for name, value in row.items() if name not in _NOT_PROPERTIES}
        return properties | self._user | self._stamps[turn] | extra

    def statements(self) -> list[Statement]:
        present = set(self._turn_of)
        removed = {plural: _plain(list(self._wanted[kind] - present)) for kind, plural in _KINDS.items()}
        removing = any(removed.values())
        edges = self._tx.rows(queries.graph.fact_edges, ids=[fact["id"] for fact in self._facts]) if self._facts else []
        writes = {
            "write.entities": [self._entity(row) for row in self._entities],
            "write.turns": [self._turn(row) for row in self._turns],
            "write.facts": [self._fact(row) for row in self._facts],
            "write.fact_edges": edges,
        }
        return [
            *([("write.remove", removed)] if removing else []),
            *self._container_statement(),
            *((name, {"rows": rows}) for name, rows in writes.items() if rows),
            ("write.remove_lone_user", {}),
        ]

    def _container_statement(self) -> list[Statement]:
        nodes = defaultdict(list)
        for row in self._containers:
            if row["turn_id"]:
                columns = {name: value for name, value in row.items() if name != "kind"}
                nodes[row["kind"]].append(self._node(columns, row["turn_id"], id=row["name"]))
        if not nodes["owner"]:
            return []
        parts = {"owner": nodes["owner"][0], "channels": nodes["channel"], "conversations": nodes["conversation"]}
        return [("write.containers", parts)]

    def _entity(self, row: EntityNodeRow) -> Properties:
        summaries = [
            self._node(
                summary,
                row["turn_id"],
                key=str(ids.derive(row["id"], summary["channel"], summary["audience"])),
            )
            for summary in row["summaries"]
        ]
        shared = {s["audience"]: s["text"] for s in row["summaries"] if s["channel"] == GLOBAL_CHANNEL}
        return {
            "node": self._node(row, row["turn_id"], summary=shared.get("private"), public_summary=shared.get("public")),
            "label": row["base_type"].title().replace("_", ""),
            "summaries": summaries,
        }

    def _turn(self, row: TurnNodeRow) -> Properties:
        ends = {"conversation": row["conversation_id"], "channel": row["channel_id"], "entities": row["entities"]}
        return {"node": self._node(row, row["turn_id"]), **{name: _plain(value) for name, value in ends.items()}}

    def _fact(self, row: FactNodeRow) -> Properties:
        node = self._node(row, row["turn_id"], text=mask_secrets(row["text"]))
        return {"node": node, "entities": _plain(row["entities"]), "sources": row["sources"]}


def _plain(value: Any) -> Any:
    """In the types that the driver takes."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, datetime):
        return value.astimezone(UTC)
    return str(value) if isinstance(value, UUID) else value
