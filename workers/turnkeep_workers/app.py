"""The Celery app: `celery -A turnkeep_workers.app worker`."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import UUID

from celery import signals

from turnkeep_infra import logs, stage_times
from turnkeep_infra.queues import Stage, celery_app, task_name
from turnkeep_infra.stack.home import load_settings
from turnkeep_schemas.errors import Conflict, SetupError, TurnkeepError, Unavailable
from turnkeep_services.core import users
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.jobs import schedule
from turnkeep_services.pipeline.consolidate import consolidate
from turnkeep_services.pipeline.extract import extract
from turnkeep_services.pipeline.projection.project import project
from turnkeep_services.pipeline.summarize import summarize

# It opens nothing until a task uses it, which is after the fork.
runtime = Runtime(load_settings())
app = celery_app(runtime.settings.redis_url)

app.conf.worker_consumer = "turnkeep_workers.reconnecting:Consumer"
log = logging.getLogger(__name__)

_STAGES: dict[Stage, Callable[[Runtime, UUID], int]] = {
    "extract": extract,
    "consolidate": consolidate,
    "summarize": summarize,
    "project": project,
}


def _guarded(name: str, work: Callable[[], object]) -> object:
    """Celery retries nothing: unfinished work is still in Postgres, and the sweep wakes it again."""
    try:
        if runtime.settings_are_stale:
            runtime.refresh_settings()
        return work()
    except (Unavailable, SetupError, Conflict) as error:
        log.warning("work must wait", extra={"fields": {"task": name, "reason": str(error)}})
        return str(error)
    except Exception as error:
        log.exception("a task failed", extra={"fields": {"task": name}})
        # Flower shows this, and the original message could quote a turn.
        failure = TurnkeepError(logs.describe(error))
    raise failure


def _register_stage(stage: Stage, work: Callable[[Runtime, UUID], int]) -> None:
    def work_unless_closed(user: UUID) -> int:
        # Waiting would keep this process from other users. The sweep calls again.
        if users.is_closed(runtime, user):
            return 0
        # These two stages take the user's lock, so a second process would only wait for the first, and be lost to
        # other users. With an LLM, summaries take too long to have new facts wait for them.
        if stage in ("consolidate", "summarize") and not runtime.settings.llm_url:
            with runtime.queues.take_only_place(stage, user) as is_free:
                return work(runtime, user) if is_free else 0
        return work(runtime, user)

    def run(user: str) -> object:
        runtime.queues.woke(stage, UUID(user))
        started = time.monotonic()
        taken = _guarded(stage, lambda: work_unless_closed(UUID(user)))
        if isinstance(taken, int) and taken:
            stage_times.record(runtime.redis, stage, time.monotonic() - started, taken)
        return taken

    app.task(name=task_name(stage))(run)


def _register_job(name: str, definition: schedule.Definition) -> None:
    def run() -> object:
        return _guarded(name, lambda: schedule.start_run(runtime, name))

    def for_some_users() -> object:
        return _guarded(name, lambda: schedule.continue_run(runtime, name))

    app.task(name=task_name(name))(run)
    if definition.for_each_user:
        app.task(name=task_name(f"{name}.users"))(for_some_users)
    every = definition.every(runtime.settings)
    app.conf.beat_schedule[name] = {"task": task_name(name), "schedule": every, "options": {"expires": max(60, every)}}


app.conf.beat_schedule = {}
for _stage, _work in _STAGES.items():
    _register_stage(_stage, _work)
for _name, _definition in schedule.JOBS.items():
    _register_job(_name, _definition)


@signals.setup_logging.connect
def _setup_logging(**_: Any) -> None:
    logs.configure(runtime.settings.log_level)


@signals.beat_init.connect
def _catch_up(**_: Any) -> None:
    """Beat would wait a whole period first, so a system that restarts daily would never run a daily job."""
    with suppress(Unavailable):
        for name in schedule.find_due_jobs(runtime):
            runtime.queues.send(name)


@signals.worker_process_init.connect
def _warm_up(**_: Any) -> None:
    """So that the first turn does not wait for the models. In a thread, since Celery allows a process 4 s to start."""

    def load() -> None:
        with suppress(TurnkeepError):
            _ = runtime.parser, runtime.clause_model, runtime.embedder

    if "extract" in app.amqp.queues.consume_from:
        threading.Thread(target=load, daemon=True).start()


@signals.worker_process_shutdown.connect
def _close(**_: Any) -> None:
    runtime.close()
