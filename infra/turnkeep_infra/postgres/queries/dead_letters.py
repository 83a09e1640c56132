"""The queries in dead_letters.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Command, Query, load_sql


class DeadLetterRow(TypedDict):
    id: UUID
    number: int
    user_id: UUID | None
    turn_id: UUID | None
    item: UUID | None
    stage: str
    reason: str
    raw: bytes | None
    created_at: datetime
    user: str | None
    turn: str | None


class DeadLetterOfTurnRow(TypedDict):
    id: UUID
    reason: str


_SQL = load_sql(__file__)

add = Command(_SQL["add"])
page = Query[DeadLetterRow](_SQL["page"])
delete = Command(_SQL["delete"])
of_turn = Query[DeadLetterOfTurnRow](_SQL["of_turn"])
