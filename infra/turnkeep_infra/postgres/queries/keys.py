"""The queries in keys.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.keys import Scope


class GrantRow(TypedDict):
    name: str
    scope: Scope
    user_id: UUID | None
    other_user_ids: list[UUID]
    channels: list[str] | None


class ApiKeyRow(TypedDict):
    id: UUID
    name: str
    scope: Scope
    all_users: bool
    created_at: datetime
    revoked_at: datetime | None
    user: str | None
    other_users: list[str]
    channels: list[str] | None


_SQL = load_sql(__file__)

add = Command(_SQL["add"])
by_hash = Query[GrantRow](_SQL["by_hash"])
issued = Query[ApiKeyRow](_SQL["issued"])
revoke = Command(_SQL["revoke"])
user_names = Column[str](_SQL["user_names"])
