"""The queries in overview.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Query, load_sql


class FactOutlineRow(TypedDict):
    id: UUID
    subject_id: UUID
    entity_ids: list[UUID]
    importance: float
    weight: float
    domain: str


class FactsVersionRow(TypedDict):
    version: int
    redis_stale: bool


_SQL = load_sql(__file__)

facts = Query[FactOutlineRow](_SQL["facts"])
user_entity = Column[UUID](_SQL["user_entity"])
facts_version = Query[FactsVersionRow](_SQL["facts_version"])
