"""The queries in llm.sql, and what each returns."""

from datetime import date
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class DailyUsageRow(TypedDict):
    day: date
    purpose: str
    calls: int
    failures: int
    prompt_tokens: int
    completion_tokens: int


class TotalUsageRow(TypedDict):
    purpose: str
    calls: float
    failures: float
    prompt: float
    completion: float


_SQL = load_sql(__file__)

add_usage = Command(_SQL["add_usage"])
usage = Query[DailyUsageRow](_SQL["usage"])
mark_turns = Command(_SQL["mark_turns"])
to_retry = Column[UUID](_SQL["to_retry"])
totals = Query[TotalUsageRow](_SQL["totals"])
