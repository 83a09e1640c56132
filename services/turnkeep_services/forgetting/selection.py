"""Which things an erasure, or a move to the trash, is asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.errors import NotFound
from turnkeep_services.documents import library
from turnkeep_services.forgetting import wording
from turnkeep_services.lookup import entities, facts

Kind = Literal["turn", "conversation", "fact", "entity", "channel", "document"]


@dataclass
class Selection:
    turns: set[UUID] = field(default_factory=set)
    conversations: set[UUID] = field(default_factory=set)
    facts: set[UUID] = field(default_factory=set)
    entities: set[UUID] = field(default_factory=set)
    channels: set[UUID] = field(default_factory=set)
    phrases: list[str] = field(default_factory=list)
    """For an erasure: sentences that hold one of these are blanked in every turn."""

    def add(self, kind: Kind, key: UUID) -> "Selection":
        getattr(self, {"entity": "entities", "document": "conversations"}.get(kind, f"{kind}s")).add(key)
        return self


def select_item(tx: Transaction, kind: Kind, name: str | UUID) -> Row:
    if isinstance(name, UUID) and kind == "document":
        document = library.find_document(tx, name)
        return document | {"id": document["conversation_id"]}
    if isinstance(name, UUID):
        return facts.find_fact(tx, name) if kind == "fact" else entities.find_entity(tx, name)
    derive = {"turn": ids.turn_id, "conversation": ids.conversation_id, "channel": ids.channel_id}[kind]
    if not (row := tx.first(f"containers.{kind}", id=derive(tx.defaults["user"], name))):
        raise NotFound(f"This user has no such {kind}.")
    return row


def every_turn(tx: Transaction) -> Iterator[Row]:
    after = 0
    while rows := tx.rows(queries.erasure.turn_texts, after=after, limit=2000):
        yield from rows
        after = rows[-1]["number"]


def given_words(turn: Row) -> list[str]:
    """What a caller wrote beside the text of a fact given directly."""
    details = turn["fact_details"] or {}
    names = [link.name for reference in details.get("references", ()) for link in Reference(**reference).chain()]
    return names + list(
        wording.strings({part: value for part, value in details.items() if part not in ("references", "occurred_at")})
    )
