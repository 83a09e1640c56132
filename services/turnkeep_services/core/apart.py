"""Runs work on a large memory in a process of its own, at low priority.

In the API's process it would hold Python's lock for seconds at a time, and every other user would wait.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import Any, Concatenate, ParamSpec, TypeVar

from turnkeep_infra import logs
from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Unavailable
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime

Given = ParamSpec("Given")
Result = TypeVar("Result")
Work = Callable[Concatenate[Runtime, str, Given], Result]

# Starting a process takes a second or two, which a smaller memory would not repay.
_LARGE_TURNS = 5000
_NICENESS = 15

_places = threading.Semaphore(2)


def run_apart(
    work: Work[Given, Result], runtime: Runtime, user: str, *args: Given.args, **kwargs: Given.kwargs
) -> Result:
    with _places, ProcessPoolExecutor(1, get_context("spawn")) as helper:
        try:
            result: Result = helper.submit(_run, work, runtime.settings, user, args, kwargs).result()
        except BrokenProcessPool:
            raise Unavailable("The process that did this work was killed, perhaps for want of memory.") from None
        return result


def run_apart_if_large(
    work: Work[Given, Result], runtime: Runtime, user: str, *args: Given.args, **kwargs: Given.kwargs
) -> Result:
    with runtime.db.autocommit(user=ids.user_id(user)) as tx:
        is_large = tx.value(queries.users.has_more_turns, since=0, than=_LARGE_TURNS)
    if is_large:
        return run_apart(work, runtime, user, *args, **kwargs)
    return work(runtime, user, *args, **kwargs)


def _run(work: Callable[..., Any], settings: Settings, user: str, args: Any, kwargs: Any) -> Any:
    os.nice(_NICENESS)
    logs.configure(settings.log_level)
    runtime = Runtime(settings)
    try:
        return work(runtime, user, *args, **kwargs)
    finally:
        runtime.close()
