"""The queries in work.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class DueTurnRow(TypedDict):
    turn_id: UUID
    ticket: int
    error: str | None
    name: str
    size: int
    attempts: int


class FinishedTurnRow(TypedDict):
    turn_id: UUID
    ticket: int
    extraction: JsonObject


class StrandedStageRow(TypedDict):
    user_id: UUID
    stage: Literal["extract", "consolidate", "summarize", "project"]


class StateOfTurnsRow(TypedDict):
    done: bool
    failed: bool


class BacklogRow(TypedDict):
    pending: int
    graph_pending: int
    failed: int
    oldest_pending_seconds: float
    graph_lag_seconds: float


class TurnProgressRow(TypedDict):
    accepted_at: datetime
    stage: Literal["accepted", "extracted", "failed"] | None
    attempts: int
    error: str | None
    next_attempt_at: datetime | None
    facts: list[UUID]
    summaries_due: bool
    graph_due: bool


_SQL = load_sql(__file__)

due = Query[DueTurnRow](_SQL["due"])
lease = Command(_SQL["lease"])
release = Command(_SQL["release"])
has_restarted = Column[bool](_SQL["has_restarted"])
give_up = Column[UUID](_SQL["give_up"])
save_extractions = Command(_SQL["save_extractions"])
finish = Query[FinishedTurnRow](_SQL["finish"])
requeue = Command(_SQL["requeue"])
stranded = Query[StrandedStageRow](_SQL["stranded"])
is_gathering = Column[bool](_SQL["is_gathering"])
has_turns = Column[bool](_SQL["has_turns"])
state_of_turns = Query[StateOfTurnsRow](_SQL["state_of_turns"])
backlog = Query[BacklogRow](_SQL["backlog"])
is_full = Column[bool | None](_SQL["is_full"])
progress = Query[TurnProgressRow](_SQL["progress"])
