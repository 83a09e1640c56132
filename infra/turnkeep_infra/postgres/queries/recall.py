"""The queries in recall.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import InDocumentJson, JsonObject, SlotJson, SourceJson
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.claims import Precision, Tense
from turnkeep_schemas.facts import Status, Validity


class ItemIdsRow(TypedDict):
    turns: list[UUID]
    facts: list[UUID]


class IndexedTurnRow(TypedDict):
    id: UUID
    text: str
    speaker: str | None
    channel_id: UUID
    conversation_id: UUID
    at: datetime
    position: int
    by_assistant: bool
    number: int
    learned_at: datetime
    hidden: bool
    kind: Literal["turn", "document"]
    vectors: list[bytes]


class UserStateRow(TypedDict):
    id: UUID
    version: int
    purged_version: int
    redis_stale: bool
    waiting: list[UUID]
    graph_behind: bool


class LinkedFactJson(TypedDict):
    id: str
    text: str | None


class RecalledFactRow(TypedDict):
    id: UUID
    text: str
    subject_id: UUID
    subject: str
    speaker: str | None
    channel: str
    channel_id: UUID
    status: Status
    validity: Validity
    tense: Tense
    occurred_at: datetime
    precision: Precision | None
    ended_at: datetime | None
    utc_offset: int
    ended_utc_offset: int | None
    superseded_by: UUID | None
    maybe_superseded_by: UUID | None
    sources: list[SourceJson]
    owner_id: UUID
    attribute: str
    topic: str
    negated: bool
    said_at: datetime
    metadata: JsonObject
    slot: SlotJson
    """Empty unless `rivals` asks for it."""
    weight: float
    links: list[LinkedFactJson] | None


class IndexedFactRow(TypedDict):
    id: UUID
    kind: Literal["fact"]
    text: str | None
    """This, `attribute` and `topic` are None for a fact that was merged away and has since lost its claim."""
    attribute: str | None
    topic: str | None
    channel_id: UUID
    subject_id: UUID
    entity_ids: list[UUID]
    at: datetime
    learned_at: datetime
    valid_from: datetime
    ended_at: datetime | None
    validity: Validity
    superseded_by: UUID | None
    maybe_superseded_by: UUID | None
    hidden: bool
    archived: bool
    domain: str
    is_constraint: bool | None
    speaker: str | None
    turns: list[UUID]
    vectors: list[bytes]


class IndexedEntityRow(TypedDict):
    id: UUID
    name: str
    aliases: list[str]
    roles: list[str]
    type: str
    base_type: str
    is_user: bool
    hidden: bool


class RecalledTurnRow(TypedDict):
    key: UUID
    id: str
    text: str
    speaker: str
    at: datetime
    utc_offset: int
    channel: str
    metadata: JsonObject
    document: InDocumentJson | None
    completions: list[str]
    """The texts of its claims that took words from earlier turns."""
    withheld: list[list[int]]


class PastBeliefRow(TypedDict):
    id: UUID
    validity: Validity
    valid_from: datetime
    ended_at: datetime | None
    superseded_by: UUID | None


class RecalledEntityRow(TypedDict):
    id: UUID
    subject_id: UUID
    subject: str
    text: str
    channel_id: UUID
    is_stale: bool
    """Its summary cites a fact that is over, and is not pinned."""


class IndexedPatternRow(TypedDict):
    id: UUID
    kind: Literal["strategy", "insight"]
    text: str
    channel_id: UUID
    at: datetime
    learned_at: datetime
    vectors: list[bytes]


IndexedItemRow = IndexedTurnRow | IndexedFactRow | IndexedPatternRow
"""Anything that a search index holds. `kind` tells which."""


_SQL = load_sql(__file__)

changed_since = Query[ItemIdsRow](_SQL["changed_since"])
indexed_turns = Query[IndexedTurnRow](_SQL["indexed_turns"])
user_state = Query[UserStateRow](_SQL["user_state"])
facts = Query[RecalledFactRow](_SQL["facts"])
channels = Column[str](_SQL["channels"])
indexed_facts = Query[IndexedFactRow](_SQL["indexed_facts"])
entities_since = Query[IndexedEntityRow](_SQL["entities_since"])
turns = Query[RecalledTurnRow](_SQL["turns"])
believed_at = Query[PastBeliefRow](_SQL["believed_at"])
reinforce = Command(_SQL["reinforce"])
entities = Query[RecalledEntityRow](_SQL["entities"])
strategies_since = Query[IndexedPatternRow](_SQL["strategies_since"])
insights_since = Query[IndexedPatternRow](_SQL["insights_since"])
