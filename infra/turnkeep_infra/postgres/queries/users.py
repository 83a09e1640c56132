"""The queries in users.sql, and what each returns."""

from typing import Any, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.rows import UserRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class AdvancedRow(TypedDict):
    version: int
    name: str | None


class KnownUserRow(TypedDict):
    id: UUID
    name: str | None


class VocabularyRow(TypedDict):
    types: Any
    attributes: Any


_SQL = load_sql(__file__)

lock = Command(_SQL["lock"])
share_intake = Command(_SQL["share_intake"])
close_intake = Command(_SQL["close_intake"])
get = Query[UserRow](_SQL["get"])
register = Command(_SQL["register"])
advance = Query[AdvancedRow](_SQL["advance"])
mark_purged = Command(_SQL["mark_purged"])
page = Query[KnownUserRow](_SQL["page"])
add_channels = Command(_SQL["add_channels"])
add_conversations = Command(_SQL["add_conversations"])
mark_redis = Command(_SQL["mark_redis"])
mark_all_redis = Command(_SQL["mark_all_redis"])
with_stale_redis = Column[UUID](_SQL["with_stale_redis"])
vocabulary = Query[VocabularyRow](_SQL["vocabulary"])
