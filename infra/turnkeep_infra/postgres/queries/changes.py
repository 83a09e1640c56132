"""The queries in changes.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Query, load_sql
from turnkeep_schemas.changes import Event


class FactChangeRow(TypedDict):
    number: int
    event: Event
    at: datetime
    fact_id: UUID


_SQL = load_sql(__file__)

page = Query[FactChangeRow](_SQL["page"])
of_lineage = Query[FactChangeRow](_SQL["of_lineage"])
