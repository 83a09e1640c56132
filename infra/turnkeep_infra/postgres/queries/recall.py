"""The queries in recall.sql, and what each returns."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class IndexedTurnRow(TypedDict):
    id: UUID
    text: str
    speaker: str | None
    channel_id: UUID
    conversation_id: UUID
    at: datetime
    position: int
    number: int
    learned_at: datetime
    hidden: bool
    kind: str
    vectors: list[bytes]


class UserStateRow(TypedDict):
    id: UUID
    version: int
    purged_version: int
    redis_stale: bool
    waiting: list[UUID]
    graph_behind: bool


class RecalledFactRow(TypedDict):
    id: UUID
    text: str
    subject: str
    speaker: str | None
    channel: str
    channel_id: UUID
    status: str
    validity: str
    tense: str
    occurred_at: datetime
    precision: str | None
    ended_at: datetime | None
    utc_offset: int
    ended_utc_offset: int | None
    superseded_by: UUID | None
    sources: Any
    owner_id: UUID
    attribute: str
    topic: str
    negated: bool
    slot: Any
    weight: float
    links: Any


class WaitingTurnRow(TypedDict):
    id: UUID
    text: str
    speaker: str | None
    channel_id: UUID
    conversation_id: UUID
    at: datetime
    position: int
    number: int
    learned_at: datetime
    hidden: bool
    kind: str


class IndexedFactRow(TypedDict):
    id: UUID
    text: str
    attribute: str
    topic: str
    channel_id: UUID
    subject_id: UUID
    entity_ids: list[UUID]
    at: datetime
    learned_at: datetime
    valid_from: datetime
    ended_at: datetime | None
    validity: str
    superseded_by: UUID | None
    hidden: bool
    archived: bool
    domain: str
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
    document: Any


class BeliefRow(TypedDict):
    id: UUID
    validity: str
    valid_from: datetime
    ended_at: datetime | None
    superseded_by: UUID | None


class RecalledEntityRow(TypedDict):
    id: UUID
    subject: str
    text: str


class IndexedPatternRow(TypedDict):
    id: UUID
    text: str
    channel_id: UUID
    at: datetime
    learned_at: datetime
    vectors: list[bytes]


_SQL = load_sql(__file__)

turns_since = Query[IndexedTurnRow](_SQL["turns_since"])
user = Query[UserStateRow](_SQL["user"])
facts = Query[RecalledFactRow](_SQL["facts"])
waiting_turns = Query[WaitingTurnRow](_SQL["waiting_turns"])
channels = Column[str](_SQL["channels"])
facts_since = Query[IndexedFactRow](_SQL["facts_since"])
entities_since = Query[IndexedEntityRow](_SQL["entities_since"])
turns = Query[RecalledTurnRow](_SQL["turns"])
believed_at = Query[BeliefRow](_SQL["believed_at"])
reinforce = Command(_SQL["reinforce"])
entities = Query[RecalledEntityRow](_SQL["entities"])
strategies_since = Query[IndexedPatternRow](_SQL["strategies_since"])
insights_since = Query[IndexedPatternRow](_SQL["insights_since"])
