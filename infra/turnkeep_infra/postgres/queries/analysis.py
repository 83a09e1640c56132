"""The queries in analysis.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.statements import Column, Query, load_sql
from turnkeep_schemas.facts import Validity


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
    is_itself_trashed: bool
    trashed_facts: int


class StandingClaimRow(TypedDict):
    id: UUID
    body: JsonObject
    owner_id: UUID | None
    entity_ids: list[UUID]
    validity: Validity
    superseded_by: UUID | None
    confidence: float
    ended_at: datetime | None


class ClosestPairRow(TypedDict):
    a: UUID
    b: UUID
    similarity: float


class LinkedPairRow(TypedDict):
    fact_id: UUID
    other_id: UUID


_SQL = load_sql(__file__)

entities = Query[EntityInViewRow](_SQL["entities"])
facts_of_entity = Column[UUID](_SQL["facts_of_entity"])
claims = Query[StandingClaimRow](_SQL["claims"])
closest_pair = Query[ClosestPairRow](_SQL["closest_pair"])
changed_facts = Column[UUID](_SQL["changed_facts"])
links = Query[LinkedPairRow](_SQL["links"])
