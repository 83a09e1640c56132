"""Fenced writes and time-boxed reads against Neo4j."""

import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from turnkeep_infra import named_queries
from turnkeep_schemas.errors import Interrupted, Unavailable
from turnkeep_schemas.settings import Settings

Row = dict[str, Any]
Statement = tuple[str, Row]

QUERIES = {
    f"{file.stem}.{name}": cypher
    for file in Path(__file__).parent.glob("*.cypher")
    for name, cypher in named_queries.read_file(file).items()
}

# After a failure, callers are turned away at once for this long, and do not each wait for a time-out.
_REST_SECONDS = 2.0
_TRUSTED_SECONDS = 0.5
_PANIC = re.compile("needs to be restarted|TransactionCommitFailed|TransactionLogError|TransactionStartFailed")


class NeedsRestart(Unavailable):
    """Neo4j still answers reads then, so only a writer finds out."""


class Graph:
    """Make it after a fork, never before. It connects on first use."""

    def __init__(self, settings: Settings) -> None:
        self._driver = (
            neo4j.GraphDatabase.driver(
                settings.neo4j_url,
                auth=(settings.neo4j_user, settings.neo4j_password or ""),
                connection_timeout=2,
                connection_acquisition_timeout=3,
                max_transaction_retry_time=0,
                liveness_check_timeout=1,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            )
            if settings.neo4j_url
            else None
        )
        self._readers = ThreadPoolExecutor(8, "graph")
        self.callers = ThreadPoolExecutor(2, "cypher")
        """For callers' own queries, so that slow ones take no thread from recall."""
        # Kept apart, since a read that was too slow for a recall is no reason to refuse a write.
        self._resting_until = {neo4j.READ_ACCESS: 0.0, neo4j.WRITE_ACCESS: 0.0}
        self._answered_at = 0.0

    def _away(self, access: str, why: str) -> Unavailable:
        self._resting_until[access] = time.monotonic() + _REST_SECONDS
        return Unavailable(f"Neo4j is away ({why})")

    @contextmanager
    def session(self, access: str = neo4j.WRITE_ACCESS, **options: Any) -> Iterator[neo4j.Session]:
        if not self._driver:
            raise Unavailable("Neo4j is not set up; set TURNKEEP_NEO4J_URL")
        if time.monotonic() < self._resting_until[access]:
            raise Unavailable("Neo4j is away (it failed a moment ago)")
        try:
            with self._driver.session(default_access_mode=access, **options) as session:
                yield session
        except AuthError:
            raise self._away(access, "it refused TURNKEEP_NEO4J_USER and TURNKEEP_NEO4J_PASSWORD") from None
        except (DriverError, OSError) as error:
            raise self._away(access, type(error).__name__) from None
        except Neo4jError as error:
            raise self._classify(access, error) from None

    def _classify(self, access: str, error: Neo4jError) -> Exception:
        code = error.code or ""
        if _PANIC.search(f"{code} {error.message}"):
            return NeedsRestart("Neo4j takes no more writes, as after a full disk. Free some space, and restart it")
        is_too_much = "Transaction.T" in code or "Memory" in code
        if is_too_much and access == neo4j.WRITE_ACCESS:
            return Interrupted(f"Neo4j broke off a write ({code})")
        return self._away(access, code) if is_too_much or error.is_retryable() else error

    def ensure_schema(self) -> None:
        with self.session() as session:
            present = set(session.run(QUERIES["schema.present"]).value())
            for name, query in QUERIES.items():
                file, _, index = name.partition(".")
                if file == "schema" and index != "present" and index not in present:
                    session.run(query).consume()

    def warm_up(self) -> None:
        """A server that has just started takes longer to plan recall's query than a recall waits for it."""
        self.read("read.related", entities=[""], channels=[""], hub_degree=0, hops=1)

    def write(self, user: str, version: int, statements: Sequence[Statement]) -> list[Row] | None:
        """One transaction behind the user's fence. Returns the last statement's rows, or None if refused."""
        with self.session() as session, session.begin_transaction() as tx:
            if not tx.run(QUERIES["write.fence"], user=user, version=version).single():
                return None
            rows: list[Row] = []
            for name, parameters in statements:
                rows = tx.run(QUERIES[name], parameters, user=user).data()
            tx.commit()
            return rows

    def read(self, name: str, /, seconds: float = 10, **parameters: Any) -> list[Row]:
        """The driver can block for minutes on a frozen server, so the deadline is kept from outside."""

        def run() -> list[Row]:
            with self.session(neo4j.READ_ACCESS) as session:
                return session.run(QUERIES[name], parameters).data()

        reading = self._readers.submit(run)
        try:
            rows = reading.result(seconds)
        except TimeoutError:
            reading.cancel()
            raise self._away(neo4j.READ_ACCESS, f"no answer in {seconds:g} s") from None
        self._answered_at = time.monotonic()
        return rows

    def check(self, seconds: float) -> None:
        """Raises unless it answers, or did a moment ago."""
        if time.monotonic() - self._answered_at > _TRUSTED_SECONDS:
            self.read("read.ping", seconds)

    def close(self) -> None:
        for threads in (self._readers, self.callers):
            threads.shutdown(wait=False, cancel_futures=True)
        if self._driver:
            self._driver.close()
