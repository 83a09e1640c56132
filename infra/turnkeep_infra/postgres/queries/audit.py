"""The queries in audit.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class AuditEntryRow(TypedDict):
    id: int
    at: datetime
    action: str
    fact: UUID | None
    entity: UUID | None
    door: str
    writer: str
    reason: str | None
    details: JsonObject
    user: str | None
    conversation: str | None
    turn: str | None


class NewAuditEntryRow(TypedDict):
    """What `add` writes."""

    action: str
    conversation: UUID | None
    turn: UUID | None
    fact: UUID | None
    entity: UUID | None
    reason: str | None
    details: JsonObject


_SQL = load_sql(__file__)

add = Command(_SQL["add"])
page = Query[AuditEntryRow](_SQL["page"])
partitions = Column[str](_SQL["partitions"])
months_in_default = Column[datetime](_SQL["months_in_default"])
