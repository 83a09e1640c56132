"""Transactions that run the named queries in `queries/`."""

import selectors
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar

import psycopg
from pgvector import Vector
from pgvector.psycopg import register_vector
from psycopg.pq import TransactionStatus
from psycopg.rows import RowFactory, dict_row, scalar_row, tuple_row
from psycopg.types.json import Jsonb
from psycopg_pool import ConnectionPool, PoolTimeout
from pydantic_core import to_json

from turnkeep_infra.postgres import sessions
from turnkeep_infra.postgres.statements import Column, Command, Query, Statement
from turnkeep_schemas.errors import Interrupted, Unavailable

Parameters = dict[str, Any]
"""A statement's parameters, by the names that its SQL gives them."""
Connection = psycopg.Connection[dict[str, Any]]

Result = TypeVar("Result")

# A frozen process loses its transaction, and with it the user's lock, after this long.
_FROZEN_SECONDS = 20
# Every query is about one user, and users differ in size by orders of magnitude. Tables also grow
# faster than their statistics. Index scans are right for all of them, whatever the planner believes.
_SESSION = {
    "TimeZone": "'UTC'",
    "jit": "off",
    "enable_seqscan": "off",
    "random_page_cost": "1.1",
    "idle_in_transaction_session_timeout": f"'{_FROZEN_SECONDS}s'",
    "tcp_user_timeout": f"'{_FROZEN_SECONDS}s'",
}
# SQLSTATEs of a server that cannot work: no connection, no disk, no free slot, a lock, shutdown, system errors.
_OUTAGE_STATES = ("08", "53", "55P03", "57P", "58")
# Those of one transaction that it broke off: idle for too long, a deadlock, out of memory, cancelled.
_INTERRUPTION_STATES = ("25P03", "40", "53200", "57014")

_MOST_CONNECTIONS = 16
_LONGEST_WAIT_SECONDS = 30
_NOTABLE_WAIT_SECONDS = 2
_CROWDED_FOR_SECONDS = 15
_ROWS_A_FETCH = 500


def as_json(value: Any) -> Jsonb:
    """A `jsonb` parameter that may hold models, UUIDs, times and sets."""
    return Jsonb(value, dumps=to_json)


class Transaction:
    """Every query also gets the transaction's `defaults`, among them `now` from the injected clock."""

    def __init__(self, connection: Connection, defaults: Parameters, local_settings: bytes = b"") -> None:
        """`local_settings` must open every transaction, since behind a pooler a session keeps none."""
        self.connection = connection
        self.defaults = defaults
        self._local_settings = local_settings

    @contextmanager
    def block(self) -> Iterator[None]:
        """Commit all that is run inside together, or none of it."""
        with self.connection.transaction():
            if self._local_settings:
                self.connection.execute(self._local_settings)
            yield

    @property
    def now(self) -> datetime:
        now: datetime = self.defaults["now"]
        return now

    def _execute(
        self, statement: Statement, parameters: Parameters, row_factory: RowFactory[Any]
    ) -> psycopg.Cursor[Any]:
        cursor = self.connection.cursor(row_factory=row_factory, binary=True)
        if self._local_settings and self.connection.info.transaction_status == TransactionStatus.IDLE:
            with self.block():
                return cursor.execute(statement.sql.encode(), self.defaults | parameters)
        return cursor.execute(statement.sql.encode(), self.defaults | parameters)

    def run(self, statement: Statement, /, **parameters: Any) -> int:
        """Returns the number of rows affected."""
        return self._execute(statement, parameters, tuple_row).rowcount

    def rows(self, query: Query[Result], /, **parameters: Any) -> list[Result]:
        return self._execute(query, parameters, dict_row).fetchall()

    def stream(self, query: Query[Result], /, **parameters: Any) -> Iterator[Result]:
        """Like `rows`, but hold only a few at a time. It needs an open transaction."""
        row_factory: RowFactory[Any] = dict_row
        with self.connection.cursor("stream", row_factory=row_factory, binary=True) as cursor:
            cursor.itersize = _ROWS_A_FETCH
            yield from cursor.execute(query.sql.encode(), self.defaults | parameters)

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
        state = error.sqlstate or ""
        is_lost = not state and isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
        message = f"Postgres is away or busy ({type(error).__name__})"
        if state.startswith(_INTERRUPTION_STATES) or (is_lost and not isinstance(error, PoolTimeout)):
            raise Interrupted(message) from None
        if is_lost or state.startswith(_OUTAGE_STATES):
            raise Unavailable(message) from None
        raise


class Database:
    """A connection pool. Make it after a fork, never before."""

    def __init__(
        self, url: str, defaults: Callable[[], Parameters], plan_once: bool = False, schema: str | None = None
    ) -> None:
        """`plan_once` is for queries that run often and cost less to run than to plan."""
        self._defaults = defaults
        self._schema = schema
        self._settings = _SESSION | {"plan_cache_mode": "force_generic_plan" if plan_once else "auto"}
        self._local_settings = b""
        # Callers queue here and not in the pool, so that a busy server gets more patience than one that is away.
        self._places = threading.Semaphore(_MOST_CONNECTIONS)
        self._crowded_until = 0.0
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            url,
            min_size=1,
            max_size=_MOST_CONNECTIONS,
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
        with selectors.DefaultSelector() as selector:
            selector.register(connection.fileno(), selectors.EVENT_READ)
            if selector.select(0):
                ConnectionPool.check_connection(connection)

    def _configure(self, connection: Connection) -> None:
        path = sessions.build_search_path(connection, sessions.find_schema(connection, self._schema))
        is_pooled = sessions.is_behind_pooler(connection)
        verb = "SET LOCAL" if is_pooled else "SET"
        settings = self._settings | {"search_path": path}
        commands = "; ".join(f"{verb} {name} = {value}" for name, value in settings.items()).encode()
        if is_pooled:
            connection.prepare_threshold = None
            self._local_settings = commands
        with connection.transaction():
            connection.execute(commands)
            register_vector(connection)

    @property
    def is_crowded(self) -> bool:
        """Whether a caller has lately had to wait for a connection, because all of them were in use."""
        return time.monotonic() < self._crowded_until

    @contextmanager
    def _hold_place(self) -> Iterator[None]:
        deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
        while not self._places.acquire(timeout=_NOTABLE_WAIT_SECONDS):
            self._crowded_until = time.monotonic() + _CROWDED_FOR_SECONDS
            if time.monotonic() > deadline:
                raise Unavailable(f"All {_MOST_CONNECTIONS} connections to Postgres are in use")
        try:
            yield
        finally:
            self._places.release()

    @contextmanager
    def autocommit(self, **defaults: Any) -> Iterator[Transaction]:
        """For queries that need not agree with each other: each runs, and commits, on its own."""
        with self._hold_place(), outages(), self._pool.connection() as connection:
            yield Transaction(connection, self._defaults() | defaults, self._local_settings)

    @contextmanager
    def transaction(self, **defaults: Any) -> Iterator[Transaction]:
        with self.autocommit(**defaults) as tx, tx.block():
            yield tx

    @contextmanager
    def snapshot(self, **defaults: Any) -> Iterator[Transaction]:
        """A transaction in which every query sees the same moment."""
        with self.transaction(**defaults) as tx:
            tx.connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield tx

    def close(self) -> None:
        self._pool.close(timeout=1)
