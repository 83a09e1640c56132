"""The queries in conversations.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.rows import ChannelRow, ConversationRow, TurnRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class ListedConversationRow(TypedDict):
    key: UUID
    id: str
    memory: bool
    created_at: datetime
    archived_at: datetime | None
    trashed_at: datetime | None
    sorted_at: datetime
    turns: int
    first_at: datetime | None
    last_at: datetime | None


class ListedChannelRow(TypedDict):
    name: str
    promotes: bool
    turns: int
    facts: int


_SQL = load_sql(__file__)

page = Query[ListedConversationRow](_SQL["page"])
channels = Query[ListedChannelRow](_SQL["channels"])
set_promotes = Command(_SQL["set_promotes"])
by_id = Query[ConversationRow](_SQL["by_id"])
channel = Query[ChannelRow](_SQL["channel"])
turn = Query[TurnRow](_SQL["turn"])
documents_in = Column[UUID](_SQL["documents_in"])
turns_in = Column[UUID](_SQL["turns_in"])
latest_channel = Column[str](_SQL["latest_channel"])
without_memory = Column[UUID](_SQL["without_memory"])
set_memory = Command(_SQL["set_memory"])
