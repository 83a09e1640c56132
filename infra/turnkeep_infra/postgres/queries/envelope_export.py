"""The queries in envelope_export.sql, and what each returns."""

from typing import Any

from turnkeep_infra.postgres.statements import Query, load_sql

_SQL = load_sql(__file__)

# The envelope's own models check these rows.
by_section = {section: Query[dict[str, Any]](sql) for section, sql in _SQL.items()}
