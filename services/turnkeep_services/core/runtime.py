"""The stores, models and clock that a process's services share."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import redis

from turnkeep_infra import redis_store, troubles
from turnkeep_infra.ephemeral import Ephemeral
from turnkeep_infra.graph.store import Graph
from turnkeep_infra.models import embedders
from turnkeep_infra.models.clause_model import ClauseModel
from turnkeep_infra.models.judge_model import JudgeModel
from turnkeep_infra.models.llm import Llm, Usage
from turnkeep_infra.models.reranker import Reranker
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Database
from turnkeep_infra.queues import Queues
from turnkeep_infra.stream import TurnStream
from turnkeep_schemas.errors import SetupError, TurnkeepError, Unavailable
from turnkeep_schemas.settings import ADJUSTABLE, Settings

if TYPE_CHECKING:
    from turnkeep_infra.models.parser import Parser

Clock = Callable[[], datetime]
Part = TypeVar("Part")

_SETTINGS_SECONDS = 1.0


class OnFirstUse(Generic[Part]):
    """Like `cached_property`, but made once even when threads ask together; a model is costly."""

    def __init__(self, make: Callable[[Any], Part]) -> None:
        self._make = make
        self._lock = threading.Lock()

    def __get__(self, runtime: Any, _: type | None = None) -> Part:
        with self._lock:
            if self._make.__name__ not in vars(runtime):
                vars(runtime)[self._make.__name__] = self._make(runtime)
            part: Part = vars(runtime)[self._make.__name__]
            return part


class Runtime:
    """Nothing is opened or loaded before it is used, so one can be made before a fork."""

    def __init__(self, settings: Settings, clock: Clock = lambda: datetime.now(UTC)) -> None:
        self.settings = self.configured = settings
        """`settings` are the configured ones with those changed at run time on top."""
        self.clock = clock
        self._refreshed_at = -_SETTINGS_SECONDS

    @property
    def settings_are_stale(self) -> bool:
        return time.monotonic() - self._refreshed_at >= _SETTINGS_SECONDS

    def refresh_settings(self) -> None:
        """Call between pieces of work. While Postgres is away, the last ones stay."""
        self._refreshed_at = time.monotonic()
        with suppress(Unavailable), self.db.autocommit() as tx:
            changed = {
                row["name"]: row["value"] for row in tx.rows(queries.settings.changed) if row["name"] in ADJUSTABLE
            }
            self.settings = self.configured.model_copy(update=changed)

    def required(self, setting: str) -> str:
        if not (value := getattr(self.settings, setting)):
            raise SetupError(f"TURNKEEP_{setting.upper()} is not set. Set it, or run `turnkeep up`.")
        return str(value)

    def _query_defaults(self) -> dict[str, Any]:
        return {"now": self.clock(), "half_life": self.settings.half_life_days}

    @OnFirstUse
    def db(self) -> Database:
        return Database(self.required("postgres_url"), self._query_defaults, schema=self.settings.postgres_schema)

    @OnFirstUse
    def recall_db(self) -> Database:
        """A pool of its own, so that a recall never waits for a connection behind writes."""
        url, schema = self.required("postgres_url"), self.settings.postgres_schema
        return Database(url, self._query_defaults, plan_once=True, schema=schema)

    @OnFirstUse
    def redis(self) -> redis.Redis:
        return redis_store.connect(self.required("redis_url"))

    @OnFirstUse
    def stream(self) -> TurnStream:
        return TurnStream(redis_store.connect(self.required("redis_url"), timeout=5))

    @OnFirstUse
    def queues(self) -> Queues:
        return Queues(self.required("redis_url"), self.redis)

    @OnFirstUse
    def ephemeral(self) -> Ephemeral:
        return Ephemeral(redis_store.connect(self.required("redis_url"), timeout=0.5))

    @OnFirstUse
    def graph(self) -> Graph:
        return Graph(self.settings)

    @OnFirstUse
    def embedder(self) -> embedders.Embedder:
        return embedders.load(self.settings)

    @OnFirstUse
    def dimension(self) -> int:
        return len(self.embedder.query(""))

    @OnFirstUse
    def reranker(self) -> Reranker:
        return Reranker(self.settings.reranker)

    @OnFirstUse
    def parser(self) -> "Parser":
        from turnkeep_infra.models.parser import Parser

        return Parser(self.settings)

    @OnFirstUse
    def clause_model(self) -> ClauseModel:
        return ClauseModel()

    @OnFirstUse
    def judge_model(self) -> JudgeModel:
        return JudgeModel()

    @OnFirstUse
    def llm(self) -> Llm | None:
        def count(usage: Usage) -> None:
            # A dry run from the terminal has no stores, and a lost count is no reason to lose an answer.
            with suppress(TurnkeepError):
                troubles.note_trouble(self.redis, "llm", usage.problem)
                with self.db.autocommit() as tx:
                    tx.run(queries.llm.add_usage, **vars(usage))

        return Llm(self.settings, count) if self.settings.llm_url else None

    @OnFirstUse
    def askers(self) -> ThreadPoolExecutor:
        """For calls to the LLM that a reply waits for only so long."""
        return ThreadPoolExecutor(8, "llm")

    @OnFirstUse
    def probes(self) -> ThreadPoolExecutor:
        """For health checks, which must answer even if a store is frozen."""
        return ThreadPoolExecutor(16, "probe")

    @OnFirstUse
    def background(self) -> ThreadPoolExecutor:
        """For small writes that a reply need not wait for."""
        return ThreadPoolExecutor(1, "background")

    def close(self) -> None:
        if background := vars(self).pop("background", None):
            background.shutdown()
        for name in ("askers", "probes"):
            if threads := vars(self).pop(name, None):
                threads.shutdown(wait=False, cancel_futures=True)
        for name in ("db", "recall_db", "queues", "redis", "ephemeral", "graph", "llm"):
            if part := vars(self).pop(name, None):
                part.close()
