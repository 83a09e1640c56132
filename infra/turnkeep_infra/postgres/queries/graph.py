"""The queries in graph.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import SourceJson
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.claims import Precision, Tense
from turnkeep_schemas.facts import Status, Validity
from turnkeep_schemas.summaries import Audience
from turnkeep_schemas.turns import Role


class OutboxRow(TypedDict):
    number: int
    kind: Literal["channel", "conversation", "entity", "turn", "fact", "wipe"]
    item_id: UUID


class TurnStampRow(TypedDict):
    id: UUID
    writer: str
    door: str
    conversation: str


class ContainerNodeRow(TypedDict):
    kind: Literal["owner", "channel", "conversation"]
    key: UUID
    name: str | None
    trashed: bool
    archived: bool
    turn_id: UUID | None


class TurnNodeRow(TypedDict):
    key: UUID
    turn_id: UUID
    id: str
    role: Role
    speaker: str | None
    at: datetime
    conversation_id: UUID
    channel_id: UUID
    trashed: bool
    entities: list[UUID]


class SummaryNodeJson(TypedDict):
    channel: str
    audience: Audience
    text: str


class EntityNodeRow(TypedDict):
    id: UUID
    name: str
    type: str
    base_type: str
    aliases: list[str]
    roles: list[str]
    is_user: bool
    trashed: bool
    turn_id: UUID
    summaries: list[SummaryNodeJson]


class FactNodeRow(TypedDict):
    id: UUID
    text: str
    kind: str
    domain: str
    relation: str
    subject_id: UUID
    object_id: UUID | None
    channel: str
    status: Status
    validity: Validity
    tense: Tense
    negated: bool
    confidence: float
    importance: float
    occurred_at: datetime
    precision: Precision | None
    ended_at: datetime | None
    learned_at: datetime
    retired_at: datetime | None
    superseded_by: UUID | None
    turn_id: UUID
    entities: list[UUID]
    sources: list[SourceJson]


class FactEdgeRow(TypedDict):
    type: Literal["SUPERSEDES", "DISPUTES", "LINKED_TO"]
    start_id: str
    end_id: str


_SQL = load_sql(__file__)

queue = Command(_SQL["queue"])
queue_everything = Command(_SQL["queue_everything"])
start_over = Command(_SQL["start_over"])
lift_version = Command(_SQL["lift_version"])
users = Column[UUID](_SQL["users"])
try_lock = Column[bool](_SQL["try_lock"])
due = Query[OutboxRow](_SQL["due"])
waiting = Query[OutboxRow](_SQL["waiting"])
finish = Command(_SQL["finish"])
stamps = Query[TurnStampRow](_SQL["stamps"])
containers = Query[ContainerNodeRow](_SQL["containers"])
turns = Query[TurnNodeRow](_SQL["turns"])
entities = Query[EntityNodeRow](_SQL["entities"])
facts = Query[FactNodeRow](_SQL["facts"])
fact_edges = Query[FactEdgeRow](_SQL["fact_edges"])
drop_first = Column[UUID](_SQL["drop_first"])
