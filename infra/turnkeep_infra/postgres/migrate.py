"""Applies the numbered files in `migrations/`, once each, whoever else is starting at the same time."""

from pathlib import Path

import psycopg
from psycopg import sql

from turnkeep_infra.postgres import sessions
from turnkeep_infra.postgres.database import outages
from turnkeep_schemas.errors import SetupError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))

LEAST_VERSION = 14
_LEAST_PGVECTOR = (0, 6)


def migrate(url: str, schema: str | None = None, for_new_tables: str = sessions.OWN_SCHEMA) -> list[str]:
    """Returns the names of the migrations applied. They commit together or not at all.

    Unless a `schema` is chosen, tables stay where they are, and a new database gets them in `for_new_tables`.
    """
    with outages(), psycopg.connect(url, connect_timeout=5, prepare_threshold=None) as connection:
        check_version(connection)
        connection.execute("SELECT pg_advisory_xact_lock(hashtextextended('turnkeep migrations', 0))")
        _enable_pgvector(connection)
        _enter_schema(connection, schema := sessions.find_schema(connection, schema, for_new_tables))
        connection.execute(
            "CREATE TABLE IF NOT EXISTS migrations"
            " (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"
        )
        due = list_due(connection, schema)
        for file in due:
            connection.execute(file.read_bytes())
            connection.execute("INSERT INTO migrations (name) VALUES (%s)", [file.stem])
    return [file.stem for file in due]


def check_version(connection: psycopg.Connection) -> None:
    if (version := connection.info.server_version // 10_000) < LEAST_VERSION:
        raise SetupError(f"This is Postgres {version}. Turnkeep needs {LEAST_VERSION} or newer.")


def list_due(connection: psycopg.Connection, schema: str) -> list[Path]:
    table, applied = sql.Identifier(schema, "migrations"), set()
    if sessions.read_value(connection, "SELECT to_regclass(%s)", table.as_string()):
        applied = {name for (name,) in connection.execute(sql.SQL("SELECT name FROM {}").format(table))}
    if unknown := applied - {file.stem for file in MIGRATIONS}:
        raise SetupError(f"This database was migrated by a newer Turnkeep ({max(unknown)}). Upgrade Turnkeep.")
    return [file for file in MIGRATIONS if file.stem not in applied]


def _enter_schema(connection: psycopg.Connection, schema: str) -> None:
    # Even with IF NOT EXISTS, CREATE SCHEMA asks for a privilege that the owner of a schema need not have.
    if not sessions.read_value(connection, "SELECT true FROM pg_namespace WHERE nspname = %s", schema):
        try:
            connection.execute(sql.SQL("CREATE SCHEMA {}").format(sql.Identifier(schema)))
        except psycopg.errors.InsufficientPrivilege:
            raise SetupError(
                f"This Postgres user may not create the schema {schema}. Create it for them,"
                " or name one that they own in TURNKEEP_POSTGRES_SCHEMA."
            ) from None
    connection.execute("SELECT set_config('search_path', %s, true)", [sessions.build_search_path(connection, schema)])


def _enable_pgvector(connection: psycopg.Connection) -> None:
    try:
        connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except (psycopg.NotSupportedError, psycopg.errors.UndefinedFile, psycopg.errors.InsufficientPrivilege) as error:
        raise SetupError(
            f"Postgres cannot enable pgvector: {error.diag.message_primary}."
            " Install it, and run CREATE EXTENSION vector in this database as a superuser."
        ) from None
    version = sessions.read_value(connection, "SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    if tuple(map(int, version.split(".")[:2])) < _LEAST_PGVECTOR:
        raise SetupError(f"This is pgvector {version}. Turnkeep needs 0.6 or newer: run ALTER EXTENSION vector UPDATE.")
