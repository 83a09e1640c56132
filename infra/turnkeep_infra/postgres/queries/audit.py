"""The queries in audit.sql, and what each returns."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class EntryRow(TypedDict):
    id: int
    at: datetime
    action: str
    fact: UUID | None
    entity: UUID | None
    door: str
    writer: str
    reason: str | None
    details: Any
    user: str | None
    conversation: str | None
    turn: str | None


_SQL = load_sql(__file__)

add = Command(_SQL["add"])
page = Query[EntryRow](_SQL["page"])
partitions = Column[str](_SQL["partitions"])
months_in_default = Column[datetime](_SQL["months_in_default"])
