"""A whole Turnkeep in a temporary home, with a meter on all of its processes."""

import json
import os
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from benchmarks.data import Record
from turnkeep.transport import Transport, user_path
from turnkeep_infra import redis_store
from turnkeep_infra.stack.home import free_port
from turnkeep_infra.stack.lifecycle import Stack
from turnkeep_infra.stream import TurnStream
from turnkeep_schemas.errors import Unavailable
from turnkeep_schemas.settings import Settings

Result = TypeVar("Result")

_ABOUT_DOWNLOADS = {f"TURNKEEP_{name}" for name in ("CACHE", "PARSER_PATH", "MAVEN_REPOSITORY", "CONDA_CHANNEL")}


def persistently(attempt: Callable[[], Result], seconds: float = 180) -> Result:
    """As a careful producer would: again and again, for as long as something is away."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except Unavailable:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


class System:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.settings = stack.settings()
        self.api = Transport(self.settings.url, self.settings.api_key)
        self.redis = redis_store.connect(self.settings.redis_url or "", timeout=30)
        self.stream = TurnStream(self.redis)

    def publish(self, turns: Iterable[Record]) -> None:
        self.stream.publish(map(json.dumps, turns))

    def drain(self, user: str | None = None, pause: float = 1) -> None:
        while (left := self.api.call("GET", user_path(user, "/backlog")))["pending"] or left["graph_pending"]:
            time.sleep(pause)
        if left["failed"]:
            raise RuntimeError(f"{left['failed']} turns became dead letters")

    def recall(self, user: str, query: str, **options: Any) -> list[Record]:
        answer = self.api.call("POST", user_path(user, "/recall"), {"query": query, **options})
        if answer["degraded"]:
            raise RuntimeError(f"a recall did without {answer['degraded']}")
        items: list[Record] = answer["items"]
        return items

    def list_facts(self, user: str) -> list[Record]:
        return list(self.api.items(user_path(user, "/facts"), status="all"))

    def get_context(self, user: str, query: str) -> str:
        return str(self.api.call("POST", user_path(user, "/context"), {"query": query})["context"])

    def families(self) -> dict[str, list[psutil.Process]]:
        """Each supervised process with its children."""
        return {
            name: [process, *([] if name == "supervisor" else process.children(recursive=True))]
            for name, process in self.stack.supervisor.processes().items()
            if process
        }

    def cpu_ms(self) -> Counter[str]:
        """So far, by process. Children that have ended count too."""
        used: Counter[str] = Counter()
        for name, family in self.families().items():
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    used[name] += round(1000 * sum(process.cpu_times()[:4]))
        return used

    def memory_mb(self) -> Counter[str]:
        """Proportional set sizes, so that shared pages count once."""
        held: Counter[str] = Counter()
        for name, family in self.families().items():
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    held[name] += process.memory_full_info().pss >> 20
        return held


@contextmanager
def running(**settings: object) -> Iterator[System]:
    """On stores of its own, whatever the shell points at."""
    shell = dict(os.environ)
    interrupt = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="turnkeep-benchmark-") as folder:
        Path(folder).chmod(0o711)
        for name in [name for name in shell if name.startswith("TURNKEEP_") and name not in _ABOUT_DOWNLOADS]:
            del os.environ[name]
        chosen = {"home": Path(folder, "home"), "port": free_port(0), **settings}
        os.environ.update({f"TURNKEEP_{name.upper()}": str(value) for name, value in chosen.items()})
        stack = Stack(Settings())
        try:
            stack.up()
            yield System(stack)
        finally:
            stack.down()
            signal.signal(signal.SIGTERM, interrupt)
            os.environ.clear()
            os.environ.update(shell)
