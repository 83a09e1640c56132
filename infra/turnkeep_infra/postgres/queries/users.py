"""The queries in users.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.rows import UserRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class UserVersionRow(TypedDict):
    version: int
    name: str | None


class KnownUserRow(TypedDict):
    id: UUID
    name: str


class VocabularyRow(TypedDict):
    types: dict[str, str]
    attributes: dict[str, bool]


_SQL = load_sql(__file__)

lock = Command(_SQL["lock"])
share_intake = Command(_SQL["share_intake"])
close_intake = Command(_SQL["close_intake"])
try_share_intake = Column[bool](_SQL["try_share_intake"])
extend_idle_timeout = Command(_SQL["extend_idle_timeout"])
has_more_turns = Column[bool](_SQL["has_more_turns"])
get = Query[UserRow](_SQL["get"])
register = Command(_SQL["register"])
advance_version = Query[UserVersionRow](_SQL["advance_version"])
mark_purged = Command(_SQL["mark_purged"])
page = Query[KnownUserRow](_SQL["page"])
add_channels = Command(_SQL["add_channels"])
add_conversations = Command(_SQL["add_conversations"])
set_redis_stale = Command(_SQL["set_redis_stale"])
mark_all_redis_stale = Command(_SQL["mark_all_redis_stale"])
with_stale_redis = Column[UUID](_SQL["with_stale_redis"])
vocabulary = Query[VocabularyRow](_SQL["vocabulary"])
