"""What a connection must find out before it is used: where our tables are, and whether a pooler is in between."""

from typing import Any

import psycopg
from psycopg import sql
from psycopg.rows import scalar_row

OWN_SCHEMA = "turnkeep"

# No application is likely to have a table of this name, as it may well have `users` or `migrations`.
_SCHEMA_IN_USE = """
    SELECT nspname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relname = 'turn_work' AND (nspname = ANY(current_schemas(false)) OR nspname IN (%s, 'public'))
    ORDER BY array_position(current_schemas(false), nspname), nspname = 'public'
"""
_SCHEMA_OF_PGVECTOR = """
    SELECT nspname::text FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'vector'
"""


def read_value(connection: psycopg.Connection[Any], query: str, *parameters: object) -> Any:
    """Return the first column of the query's first row, or None."""
    return connection.cursor(row_factory=scalar_row).execute(query.encode(), parameters, prepare=False).fetchone()


def find_schema(connection: psycopg.Connection[Any], chosen: str | None, for_new_tables: str = OWN_SCHEMA) -> str:
    """Return the schema that was chosen, or else the one that holds our tables, or else the one for new tables."""
    return str(chosen or read_value(connection, _SCHEMA_IN_USE, OWN_SCHEMA) or for_new_tables)


def build_search_path(connection: psycopg.Connection[Any], schema: str) -> str:
    """Our schema, and then pgvector's, which a provider may have put anywhere."""
    schemas = dict.fromkeys([schema, read_value(connection, _SCHEMA_OF_PGVECTOR) or schema])
    return ", ".join(sql.Identifier(name).as_string(connection) for name in schemas)


def is_behind_pooler(connection: psycopg.Connection[Any]) -> bool:
    """A pooler greets its clients with a made-up process id, since each transaction may get another process."""
    return bool(read_value(connection, "SELECT pg_backend_pid()") != connection.info.backend_pid)
