"""The queries in promotion.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.rows import FactRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class ClaimToJudgeRow(TypedDict):
    fact_id: UUID
    text: str
    is_marked: bool
    """The extractor found that it may be sensitive."""
    domains: list[str]
    """Its own, and one that a caller gave its fact."""
    roles: list[str]
    """Those of the entities that its fact mentions."""


class NearbyTurnRow(TypedDict):
    fact_ids: list[UUID]
    content: str


_SQL = load_sql(__file__)

promotable = Query[FactRow](_SQL["promotable"])
promoted = Column[UUID](_SQL["promoted"])
by_ids = Query[FactRow](_SQL["by_ids"])
claims_to_judge = Query[ClaimToJudgeRow](_SQL["claims_to_judge"])
turns_nearby = Query[NearbyTurnRow](_SQL["turns_nearby"])
replaced_by = Query[FactRow](_SQL["replaced_by"])
move_claims = Command(_SQL["move_claims"])
