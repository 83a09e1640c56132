"""The things that go wrong in a chaos run."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from random import Random
from threading import Timer

import psutil

from benchmarks.system import System, persistently
from turnkeep_infra import redis_store
from turnkeep_infra.queues import KEY_PREFIX, QUEUES

# Longer than a lease, and than Postgres and Neo4j let a transaction stand still.
_FROZEN_SECONDS = 24
_LONGEST_DOWN_SECONDS = 3
_SUPERVISED = (
    "worker-extract",
    "worker-memory",
    "worker-graph",
    "consumer",
    "api",
    "beat",
    "redis",
    "postgres",
    "neo4j",
)


class Faults:
    """Runs a second worker node beside the system's own, and harms either."""

    def __init__(self, running: System, dice: Random) -> None:
        self._running, self._dice = running, dice
        self._node = self._start_node()
        self._thaws: list[Timer] = []
        self.all: dict[str, Callable[[], None]] = {
            **{f"kill {name}": partial(self._kill, name) for name in _SUPERVISED},
            "kill the second node": self._kill_node,
            "kill a pool process": self._kill_pool_process,
            "freeze the second node": self._freeze_node,
            "flush the queues": self._flush_queues,
        }

    def _start_node(self) -> psutil.Popen:
        command = [sys.executable, "-m", "celery", "-A", "turnkeep_workers.app", "worker", "--concurrency=2"]
        environment = os.environ | self._running.stack.home.exports() | {"C_FORCE_ROOT": "1"}
        with self._running.stack.home.log("second-node").open("ab") as log:
            return psutil.Popen([*command, "--hostname=second@%h"], env=environment, stdout=log, stderr=log)

    def _node_family(self) -> list[psutil.Process]:
        return [self._node, *self._node.children(recursive=True)]

    @contextmanager
    def _without_restarts(self) -> Iterator[None]:
        supervisor = self._running.stack.supervisor.process("supervisor")
        assert supervisor
        supervisor.suspend()
        try:
            yield
        finally:
            supervisor.resume()

    def _kill(self, name: str) -> None:
        while not (process := self._running.stack.supervisor.process(name)):
            time.sleep(0.1)
        with self._without_restarts():
            _each([process], psutil.Process.kill)
            time.sleep(self._dice.uniform(0, _LONGEST_DOWN_SECONDS))

    def _kill_node(self) -> None:
        self._end_node()
        self._node = self._start_node()

    def _kill_pool_process(self) -> None:
        families = self._running.families()
        pool = [child for name, family in families.items() if name.startswith("worker-") for child in family[1:]]
        _each(self._dice.sample(pool, min(1, len(pool))), psutil.Process.kill)

    def _freeze_node(self) -> None:
        _each(family := self._node_family(), psutil.Process.suspend)
        self._thaws.append(Timer(_FROZEN_SECONDS, _each, [family, psutil.Process.resume]))
        self._thaws[-1].start()

    def _flush_queues(self) -> None:
        def flush() -> None:
            with redis_store.outages():
                self._running.redis.delete(*(KEY_PREFIX + queue for queue in QUEUES))

        persistently(flush)

    def thawed(self) -> None:
        """Returns once nothing is frozen."""
        for thaw in self._thaws:
            thaw.join()

    def _end_node(self) -> None:
        _each(self._node_family(), psutil.Process.kill)
        self._node.wait()

    def close(self) -> None:
        for thaw in self._thaws:
            thaw.cancel()
        self._end_node()


def _each(processes: list[psutil.Process], act: Callable[[psutil.Process], None]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            act(process)
