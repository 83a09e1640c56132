"""The queries in promotion.sql, and what each returns."""

from turnkeep_infra.postgres.rows import FactRow
from turnkeep_infra.postgres.statements import Command, Query, load_sql

_SQL = load_sql(__file__)

promotable = Query[FactRow](_SQL["promotable"])
replaced_by = Query[FactRow](_SQL["replaced_by"])
move_claims = Command(_SQL["move_claims"])
