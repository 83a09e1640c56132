"""Transactions that run the named queries in `queries/`."""

import select
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar

import psycopg
from pgvector import Vector
from pgvector.psycopg import register_vector
from psycopg.rows import RowFactory, dict_row, scalar_row, tuple_row
from psycopg.types.json import Jsonb
from psycopg_pool import ConnectionPool
from pydantic_core import to_json

from turnkeep_infra.postgres.statements import Column, Command, Query, Statement
from turnkeep_schemas.errors import Unavailable

Parameters = dict[str, Any]
"""A statement's parameters, by the names that its SQL gives them."""
Connection = psycopg.Connection[dict[str, Any]]

Result = TypeVar("Result")

# A frozen process loses its transaction, and with it the user's lock, after this long.
_FROZEN_SECONDS = 20
# Every query is about one user, and users differ in size by orders of magnitude. Tables also grow
# faster than their statistics. Index scans are right for all of them, whatever the planner believes.
_SESSION = f"""
    SET TimeZone = 'UTC'; SET jit = off; SET enable_seqscan = off; SET random_page_cost = 1.1;
    SET idle_in_transaction_session_timeout = '{_FROZEN_SECONDS}s'; SET tcp_user_timeout = '{_FROZEN_SECONDS}s'
"""
# SQLSTATE classes: connection, transaction rollback, resources, lock not available, shutdown, system.
_OUTAGE_STATES = ("08", "25P03", "40", "53", "55P03", "57P", "58")


def as_json(value: Any) -> Jsonb:
    """A `jsonb` parameter that may hold models, UUIDs, times and sets."""
    return Jsonb(value, dumps=to_json)


class Transaction:
    """Every query also gets the transaction's `defaults`, among them `now` from the injected clock."""

    def __init__(self, connection: Connection, defaults: Parameters) -> None:
        self.connection = connection
        self.defaults = defaults

    @property
    def now(self) -> datetime:
        now: datetime = self.defaults["now"]
        return now

    def _execute(
        self, statement: Statement, parameters: Parameters, row_factory: RowFactory[Any]
    ) -> psycopg.Cursor[Any]:
        cursor = self.connection.cursor(row_factory=row_factory, binary=True)
        return cursor.execute(statement.sql.encode(), self.defaults | parameters)

    def run(self, statement: Statement, /, **parameters: Any) -> int:
        """Returns the number of rows affected."""
        return self._execute(statement, parameters, tuple_row).rowcount

    def rows(self, query: Query[Result], /, **parameters: Any) -> list[Result]:
        return self._execute(query, parameters, dict_row).fetchall()

    def first(self, query: Query[Result], /, **parameters: Any) -> Result | None:
        return next(iter(self.rows(query, **parameters)), None)

    def row(self, query: Query[Result], /, **parameters: Any) -> Result:
        """The row of a query that returns exactly one."""
        (row,) = self.rows(query, **parameters)
        return row

    def column(self, query: Column[Result], /, **parameters: Any) -> list[Result]:
        return self._execute(query, parameters, scalar_row).fetchall()

    def value(self, query: Column[Result], /, **parameters: Any) -> Result | None:
        """The first value, or None if there is no row."""
        return next(iter(self.column(query, **parameters)), None)

    def write(self, command: Command, rows: Sequence[Mapping[str, object]], /, **parameters: Any) -> None:
        """Run a command that reads many rows from its `rows` parameter."""
        if rows:
            self.run(command, rows=as_json(rows), **parameters)

    def write_vectors(self, command: Command, rows: Sequence[Mapping[str, Any]], /, **parameters: Any) -> None:
        """Like `write`, with each row's `vector` in the array `vectors`, since JSON would carry it badly."""
        fields = [{name: value for name, value in row.items() if name != "vector"} for row in rows]
        self.write(command, fields, vectors=[Vector(row["vector"]) for row in rows], **parameters)

    def roll_back(self) -> None:
        """Leave the transaction's block at once, undoing all of it, with no error."""
        raise psycopg.Rollback


@contextmanager
def outages() -> Iterator[None]:
    """Tell Postgres being away from a query being wrong."""
    try:
        yield
    except psycopg.Error as error:
        lost = error.sqlstate is None and isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
        if lost or (error.sqlstate or "").startswith(_OUTAGE_STATES):
            raise Unavailable(f"Postgres is away or busy ({type(error).__name__})") from None
        raise


class Database:
    """A connection pool. Make it after a fork, never before."""

    def __init__(self, url: str, defaults: Callable[[], Parameters], plan_once: bool = False) -> None:
        """`plan_once` is for queries that run often and cost less to run than to plan."""
        self._defaults = defaults
        self._session = _SESSION + "; SET plan_cache_mode = force_generic_plan" * plan_once
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            url,
            min_size=1,
            max_size=12,
            timeout=5,
            # The pool's back-off doubles; giving up soon lets the next request start a fresh attempt.
            reconnect_timeout=3,
            kwargs={"row_factory": dict_row, "autocommit": True, "connect_timeout": 3},
            configure=self._configure,
            check=self._check,
            open=True,
        )

    @staticmethod
    def _check(connection: Connection) -> None:
        """A server that has hung up leaves something to read, so a quiet socket needs no round trip."""
        poller = select.poll()
        poller.register(connection.fileno(), select.POLLIN)
        if poller.poll(0):
            ConnectionPool.check_connection(connection)

    def _configure(self, connection: Connection) -> None:
        connection.execute(self._session.encode())
        register_vector(connection)

    @contextmanager
    def autocommit(self, **defaults: Any) -> Iterator[Transaction]:
        """For queries that need not agree with each other: each runs, and commits, on its own."""
        with outages(), self._pool.connection() as connection:
            yield Transaction(connection, self._defaults() | defaults)

    @contextmanager
    def transaction(self, **defaults: Any) -> Iterator[Transaction]:
        with self.autocommit(**defaults) as tx, tx.connection.transaction():
            yield tx

    @contextmanager
    def snapshot(self, **defaults: Any) -> Iterator[Transaction]:
        """A transaction in which every query sees the same moment."""
        with self.transaction(**defaults) as tx:
            tx.connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield tx

    def close(self) -> None:
        self._pool.close(timeout=1)
