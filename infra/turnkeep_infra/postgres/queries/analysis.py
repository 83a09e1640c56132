"""The queries in analysis.sql, and what each returns."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Query, load_sql


class EntityInViewRow(TypedDict):
    id: UUID
    name: str
    aliases: list[str]
    roles: list[str]
    type: str
    base_type: str
    is_user: bool
    facts: int
    trashed: bool
    in_view: bool


class StandingClaimRow(TypedDict):
    id: UUID
    body: Any
    owner_id: UUID | None
    entity_ids: list[UUID]
    validity: str
    superseded_by: UUID | None
    confidence: float
    ended_at: datetime | None


class ClosestPairRow(TypedDict):
    a: UUID
    b: UUID
    similarity: float


class LinkRow(TypedDict):
    fact_id: UUID
    other_id: UUID


_SQL = load_sql(__file__)

entities = Query[EntityInViewRow](_SQL["entities"])
facts_of_entity = Column[UUID](_SQL["facts_of_entity"])
claims = Query[StandingClaimRow](_SQL["claims"])
closest = Query[ClosestPairRow](_SQL["closest"])
changes = Column[UUID](_SQL["changes"])
links = Query[LinkRow](_SQL["links"])
