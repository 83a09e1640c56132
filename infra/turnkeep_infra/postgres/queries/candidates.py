"""The queries in candidates.sql, and what each returns."""

from uuid import UUID

from turnkeep_infra.postgres.queries.recall import ItemIdsRow
from turnkeep_infra.postgres.statements import Column, Query, load_sql

_SQL = load_sql(__file__)

latest = Column[UUID](_SQL["latest"])
nearest = Column[UUID](_SQL["nearest"])
nearest_in_view = Column[UUID](_SQL["nearest_in_view"])
with_words = Column[UUID](_SQL["with_words"])
naming = Column[UUID](_SQL["naming"])
surroundings = Query[ItemIdsRow](_SQL["surroundings"])
