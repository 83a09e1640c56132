"""The queries in weights.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Command, Query, load_sql


class FadedFactRow(TypedDict):
    id: UUID
    entity_ids: list[UUID]
    archived: bool


class ReweighedFactRow(TypedDict):
    id: UUID
    entity_ids: list[UUID]


_SQL = load_sql(__file__)

fade = Query[FadedFactRow](_SQL["fade"])
set_weight = Command(_SQL["set_weight"])
follow_weight = Query[ReweighedFactRow](_SQL["follow_weight"])
mark = Command(_SQL["mark"])
