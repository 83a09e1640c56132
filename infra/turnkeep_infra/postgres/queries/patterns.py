"""The queries in patterns.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from pgvector import Vector

from turnkeep_infra.postgres.json_values import ToolUseJson
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.turns import Outcome


class ToolTurnRow(TypedDict):
    id: UUID
    conversation_id: UUID
    channel_id: UUID
    tools: list[ToolUseJson]
    outcome: Outcome | None
    at: datetime
    task_id: UUID | None
    task: str | None
    vector: Vector | None


class StrategyRow(TypedDict):
    id: UUID
    task: str
    tools: list[str]
    successes: int
    failures: int
    last_at: datetime
    channel: str
    success_rate: float
    turns: list[str]


class ThemeFactRow(TypedDict):
    id: UUID
    channel_id: UUID
    topic: str
    occurred_at: datetime
    text: str
    conversations: list[UUID]
    channel: str
    named_ids: list[UUID]
    names: list[str]
    """One for each of `named_ids`."""
    vector: Vector | None


class InsightRow(TypedDict):
    id: UUID
    number: int
    text: str
    origin: Literal["pattern", "caller"]
    facts: list[UUID]
    created_at: datetime
    seen_at: datetime | None
    channel: str


class NewStrategyRow(TypedDict):
    """What `set_strategies` writes."""

    id: UUID
    channel_id: UUID
    task_id: UUID
    tools: tuple[str, ...]
    successes: int
    failures: int
    turn_ids: list[UUID]
    last_at: datetime


_SQL = load_sql(__file__)

tool_turns = Query[ToolTurnRow](_SQL["tool_turns"])
set_strategies = Column[int](_SQL["set_strategies"])
strategies = Query[StrategyRow](_SQL["strategies"])
theme_facts = Query[ThemeFactRow](_SQL["theme_facts"])
save_insight = Command(_SQL["save_insight"])
drop_themes = Command(_SQL["drop_themes"])
insights = Query[InsightRow](_SQL["insights"])
mark_seen = Command(_SQL["mark_seen"])
