"""The queries in notes.sql, and what each returns."""

from turnkeep_infra.postgres.rows import NoteRow
from turnkeep_infra.postgres.statements import Command, Query, load_sql

_SQL = load_sql(__file__)

of_kinds = Query[NoteRow](_SQL["of_kinds"])
reading = Query[NoteRow](_SQL["reading"])
drop_readings = Command(_SQL["drop_readings"])
save = Query[NoteRow](_SQL["save"])
mark_asked = Command(_SQL["mark_asked"])
