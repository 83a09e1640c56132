"""Counts what was recalled, off the request's path and a second's worth at a time."""

import threading
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from uuid import UUID
from weakref import WeakKeyDictionary

from turnkeep_infra.postgres import queries
from turnkeep_schemas.errors import Unavailable
from turnkeep_services.core.runtime import Runtime

_GATHER_SECONDS = 1.0

_pending: WeakKeyDictionary[Runtime, Counter[UUID]] = WeakKeyDictionary()
_lock = threading.Lock()


def reinforce(runtime: Runtime, facts: Iterable[UUID]) -> None:
    with _lock:
        if runtime not in _pending:
            _pending[runtime] = Counter()
            runtime.background.submit(_write, runtime)
        _pending[runtime].update(facts)


def _write(runtime: Runtime) -> None:
    time.sleep(_GATHER_SECONDS)
    with _lock:
        counts = _pending.pop(runtime)
    with suppress(Unavailable), runtime.db.autocommit() as tx:
        tx.run(queries.recall.reinforce, ids=list(counts), counts=list(counts.values()))
