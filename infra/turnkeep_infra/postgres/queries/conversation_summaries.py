"""The queries in conversation_summaries.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Command, Query, load_sql
from turnkeep_schemas.claims import Precision
from turnkeep_schemas.turns import Role


class LatestTurnsRow(TypedDict):
    turns: int
    earliest_at: datetime | None
    conversations: list[UUID]


class SpokenConversationRow(TypedDict):
    id: UUID
    name: str
    last_at: datetime


class QuotableTurnRow(TypedDict):
    conversation_id: UUID
    name: str
    role: Role
    speaker: str | None
    blanked: bool
    content: str
    withheld: list[list[int]]


class LearnedFactRow(TypedDict):
    conversation_id: UUID
    turn: str
    speaker: str | None
    utc_offset: int
    text: str
    precision: Precision | None
    occurred_at: datetime


class ConversationChannelRow(TypedDict):
    conversation_id: UUID
    channel: str


class RewordingRow(TypedDict):
    conversation_id: UUID
    digest: UUID
    text: str | None


_SQL = load_sql(__file__)

latest_turns = Query[LatestTurnsRow](_SQL["latest_turns"])
newest = Query[SpokenConversationRow](_SQL["newest"])
turns = Query[QuotableTurnRow](_SQL["turns"])
facts = Query[LearnedFactRow](_SQL["facts"])
channels = Query[ConversationChannelRow](_SQL["channels"])
rewordings = Query[RewordingRow](_SQL["rewordings"])
save_rewording = Command(_SQL["save_rewording"])
delete_rewordings = Command(_SQL["delete_rewordings"])
