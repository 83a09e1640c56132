"""The queries in jobs.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class JobRunRow(TypedDict):
    name: str
    started_at: datetime
    finished_at: datetime | None
    ok: bool | None
    result: dict[str, int]
    error: str | None


_SQL = load_sql(__file__)

try_lock = Column[bool](_SQL["try_lock"])
start = Command(_SQL["start"])
add_users = Command(_SQL["add_users"])
users_left = Column[int](_SQL["users_left"])
take_user = Column[UUID](_SQL["take_user"])
result_for_update = Column[dict[str, int]](_SQL["result_for_update"])
record = Command(_SQL["record"])
finish = Command(_SQL["finish"])
stranded = Column[str](_SQL["stranded"])
latest_runs = Query[JobRunRow](_SQL["latest_runs"])
