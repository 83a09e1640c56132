"""The queries in facts.sql, and what each returns."""

from uuid import UUID

from turnkeep_infra.postgres.rows import FactDetailsRow, FactRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class WeighedFactRow(FactDetailsRow):
    weight: float


_SQL = load_sql(__file__)

to_derive = Query[FactRow](_SQL["to_derive"])
save = Command(_SQL["save"])
close_versions = Command(_SQL["close_versions"])
absorb = Command(_SQL["absorb"])
delete = Command(_SQL["delete"])
set_disputes = Column[UUID](_SQL["set_disputes"])
link_nearest = Column[UUID](_SQL["link_nearest"])
page = Query[WeighedFactRow](_SQL["page"])
by_ids = Query[WeighedFactRow](_SQL["by_ids"])
successor = Column[UUID](_SQL["successor"])
share_privacy = Command(_SQL["share_privacy"])
