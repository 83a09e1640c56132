"""Which things an erasure, or a move to the trash, is asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.erasure import NoteTextRow, TurnTextRow
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.errors import NotFound
from turnkeep_services.documents import library
from turnkeep_services.forgetting import wording
from turnkeep_services.forgetting.blanking import Span, SpanIndex
from turnkeep_services.lookup import entities, facts

Kind = Literal["turn", "conversation", "fact", "entity", "channel", "document"]


@dataclass
class Spared:
    """What stays, although it holds a phrase that is forgotten."""

    entities: set[UUID] = field(default_factory=set)
    names: list[str] = field(default_factory=list)
    """The names of those entities. The phrase does not count where it is a part of one."""
    turns: set[UUID] = field(default_factory=set)
    facts: set[UUID] = field(default_factory=set)
    spans: dict[UUID, list[Span]] = field(default_factory=dict)
    """For each turn, the words that those facts were read from."""
    mentioned: set[UUID] = field(default_factory=set)
    """The entities that those facts mention. They stay too, but lose their other facts if they match."""
    texts: set[UUID] = field(default_factory=set)
    """Dead letters, and notes by `derive_note_id`."""

    def drop_spared(self, turn: UUID, spans: list[Span]) -> list[Span]:
        """Return the spans of a turn, less those within the words that stay."""
        if turn not in self.spans:
            return spans
        staying = SpanIndex(self.spans[turn])
        return [span for span in spans if not staying.covers(span)]


@dataclass
class Selection:
    turns: set[UUID] = field(default_factory=set)
    conversations: set[UUID] = field(default_factory=set)
    facts: set[UUID] = field(default_factory=set)
    entities: set[UUID] = field(default_factory=set)
    channels: set[UUID] = field(default_factory=set)
    phrases: list[str] = field(default_factory=list)
    """For an erasure: these are blanked in every turn, and go from whatever else holds them."""
    sentences: dict[UUID, list[Span]] = field(default_factory=dict)
    """For an erasure: each turn's sentences that are about the phrases."""
    spared: Spared = field(default_factory=Spared)

    def add(self, kind: Kind, key: UUID) -> "Selection":
        getattr(self, {"entity": "entities", "document": "conversations"}.get(kind, f"{kind}s")).add(key)
        return self


class SelectedItem(NamedTuple):
    id: UUID
    trashed_at: datetime | None
    """When it was itself put in the trash."""


def select_item(tx: Transaction, kind: Kind, name: str | UUID) -> SelectedItem:
    """Find a document, fact or entity by its id, or a turn, conversation or channel by its name."""
    if isinstance(name, UUID):
        return _select_by_id(tx, kind, name)
    user = tx.defaults["user"]
    if kind == "turn" and (turn := tx.first(queries.conversations.turn, id=ids.turn_id(user, name))):
        return SelectedItem(turn["id"], turn["trashed_at"])
    if kind == "conversation" and (found := tx.first(queries.conversations.by_id, id=ids.conversation_id(user, name))):
        return SelectedItem(found["id"], found["trashed_at"])
    if kind == "channel" and (channel := tx.first(queries.conversations.channel, id=ids.channel_id(user, name))):
        return SelectedItem(channel["id"], None)
    raise NotFound(f"This user has no such {kind}.")


def _select_by_id(tx: Transaction, kind: Kind, key: UUID) -> SelectedItem:
    if kind == "document":
        document = library.find_document(tx, key)
        return SelectedItem(document["conversation_id"], document["trashed_at"])
    if kind == "fact":
        fact = tx.row(queries.editing.stored_fact, id=facts.find_fact(tx, key)["id"])
        return SelectedItem(fact["id"], fact["trashed_at"])
    entity = entities.find_entity(tx, key)
    return SelectedItem(entity["id"], entity["trashed_at"])


def every_turn(tx: Transaction) -> Iterator[TurnTextRow]:
    after = 0
    while rows := tx.rows(queries.erasure.turn_texts, after=after, limit=2000):
        yield from rows
        after = rows[-1]["number"]


def derive_note_id(note: NoteTextRow) -> UUID:
    """Derive an id for a text outside any turn, since most of them have none."""
    return ids.derive(note["kind"], note["key"], note["text"])


def given_words(turn: TurnTextRow) -> list[str]:
    """What a caller wrote beside the text of a fact given directly."""
    details = turn["fact_details"] or {}
    names = [link.name for reference in details.get("references", ()) for link in Reference(**reference).chain()]
    return names + list(
        wording.strings({part: value for part, value in details.items() if part not in ("references", "occurred_at")})
    )
