"""Applies the numbered files in `migrations/`, once each, whoever else is starting at the same time."""

from pathlib import Path

import psycopg

from turnkeep_infra.postgres.database import outages
from turnkeep_schemas.errors import SetupError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))


def migrate(url: str) -> list[str]:
    """Returns the names of the migrations applied. They commit together or not at all."""
    with outages(), psycopg.connect(url, connect_timeout=5) as connection:
        connection.execute("SELECT pg_advisory_xact_lock(hashtextextended('turnkeep migrations', 0))")
        connection.execute(
            "CREATE TABLE IF NOT EXISTS migrations"
            " (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"
        )
        applied = {name for (name,) in connection.execute("SELECT name FROM migrations")}
        if unknown := applied - {file.stem for file in MIGRATIONS}:
            raise SetupError(f"This database was migrated by a newer Turnkeep ({max(unknown)}). Upgrade Turnkeep.")
        due = [file for file in MIGRATIONS if file.stem not in applied]
        if not applied:
            _enable_pgvector(connection)
        for file in due:
            connection.execute(file.read_bytes())
            connection.execute("INSERT INTO migrations (name) VALUES (%s)", [file.stem])
    return [file.stem for file in due]


def _enable_pgvector(connection: psycopg.Connection) -> None:
    try:
        connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except (psycopg.NotSupportedError, psycopg.errors.UndefinedFile, psycopg.errors.InsufficientPrivilege) as error:
        raise SetupError(
            f"Postgres cannot enable pgvector: {error.diag.message_primary}."
            " Install it, and run CREATE EXTENSION vector in this database as a superuser."
        ) from None
