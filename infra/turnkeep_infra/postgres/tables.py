"""Making one user's rows in any table match a list. For imports, where every table takes the same two statements."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import sql

from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_schemas.errors import InvalidInput

TableRow = dict[str, Any]
"""A row of whichever table is named beside it."""

_MANY_ROWS = 2000

_UPSERT = sql.SQL("""
    WITH sent AS MATERIALIZED (SELECT * FROM jsonb_populate_recordset(NULL::{table}, %(rows)s) WITH ORDINALITY),
    updated AS (
        UPDATE {table} t SET ({changing}) = ROW({new}) FROM sent
        WHERE t.user_id = %(user)s AND {same} AND ROW({old}) IS DISTINCT FROM ROW({new}) RETURNING 1
    ), added AS (
        INSERT INTO {table} (user_id, {columns}) SELECT %(user)s, {columns} FROM sent
        WHERE NOT EXISTS (SELECT FROM {table} t WHERE t.user_id = %(user)s AND {same} OFFSET 0)
        ORDER BY ordinality ON CONFLICT DO NOTHING RETURNING 1
    )
    SELECT (SELECT count(*) FROM added) AS added, (SELECT count(*) FROM updated) AS updated
""")
_PRUNE = sql.SQL("""
    DELETE FROM {table} WHERE user_id = %(user)s AND {within} AND ({key}) IN (
        SELECT {key} FROM {table} WHERE user_id = %(user)s
        EXCEPT SELECT {key} FROM jsonb_populate_recordset(NULL::{table}, %(rows)s)
    )
""")


def _listed(columns: Sequence[str], *table: str) -> sql.Composed:
    return sql.SQL(", ").join(sql.Identifier(*table, column) for column in columns)


@contextmanager
def refusals(place: str) -> Iterator[None]:
    """Values that Postgres will not take are the caller's to mend."""
    try:
        yield
    except (psycopg.DataError, psycopg.IntegrityError, psycopg.errors.ProgramLimitExceeded) as error:
        raise InvalidInput.at(place, f"holds a value that cannot be stored ({type(error).__name__})") from None


def upsert(
    tx: Transaction, table: str, rows: list[TableRow], key: Sequence[str], changing: Sequence[str]
) -> tuple[int, int]:
    """Add the rows that are new, in their order, and set `changing` in the others. Returns both counts."""
    if not rows:
        return 0, 0
    changing = changing or key
    query = _UPSERT.format(
        table=sql.Identifier(table),
        columns=_listed(list(rows[0])),
        changing=_listed(changing),
        old=_listed(changing, "t"),
        new=_listed(changing, "sent"),
        same=sql.SQL("({}) = ({})").format(_listed(key, "t"), _listed(key, "sent")),
    )
    with refusals(table):
        (counts,) = tx.connection.execute(query, tx.defaults | {"rows": as_json(rows)}).fetchall()
    refresh_statistics(tx, [table], counts["added"])
    return counts["added"], counts["updated"]


def refresh_statistics(tx: Transaction, names: Sequence[str], added: int) -> None:
    """Tell the planner of many new rows.

    It cannot know of them before the commit. It would take the user for one with no rows, and read all of them once
    for each row that it looks up.
    """
    if added >= _MANY_ROWS:
        tx.connection.execute(sql.SQL("ANALYZE (SKIP_LOCKED) {}").format(_listed(names)))


def prune(
    tx: Transaction, table: str, rows: list[TableRow], key: Sequence[str], within: Mapping[str, Collection[Any]]
) -> int:
    """Delete the rows that are not among these, of those that have one of these values in each column."""
    tests = [sql.SQL("{} = ANY({})").format(sql.Identifier(name), sql.Placeholder(name)) for name in within]
    query = _PRUNE.format(
        table=sql.Identifier(table), key=_listed(key), within=sql.SQL(" AND ").join([sql.SQL("true"), *tests])
    )
    keys = as_json([{column: row[column] for column in key} for row in rows])
    values = {name: list(allowed) for name, allowed in within.items()}
    return tx.connection.execute(query, tx.defaults | values | {"rows": keys}).rowcount
