"""The queries in feedback.sql, and what each returns."""

from turnkeep_infra.postgres.rows import FeedbackRow
from turnkeep_infra.postgres.statements import Query, load_sql

_SQL = load_sql(__file__)

add = Query[FeedbackRow](_SQL["add"])
page = Query[FeedbackRow](_SQL["page"])
