"""The queries in weights.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Command, Query, load_sql


class ReweighedFactRow(TypedDict):
    id: UUID
    entity_ids: list[UUID]


class FadedFactRow(ReweighedFactRow):
    archived: bool


_SQL = load_sql(__file__)

fade = Query[FadedFactRow](_SQL["fade"])
set_weight = Command(_SQL["set_weight"])
follow_weight = Query[ReweighedFactRow](_SQL["follow_weight"])
set_pin_and_privacy = Command(_SQL["set_pin_and_privacy"])
