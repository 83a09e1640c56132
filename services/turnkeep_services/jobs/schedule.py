"""The scheduled jobs: what they are, running one, and how each last went.

A job over users is one run with a row for each user. Workers take a few of those rows at a time, so a
run is spread over them, survives a crash, and cannot overlap the one before it.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Literal
from uuid import UUID

from turnkeep_infra.logs import describe
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.queries.jobs import JobRunRow
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Conflict, InvalidInput, NotFound, Unavailable
from turnkeep_schemas.operations import Job
from turnkeep_schemas.settings import Settings
from turnkeep_services.core import users
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing.summaries import refresh_expired
from turnkeep_services.forgetting import expiry
from turnkeep_services.jobs import audit_partitions, cleanup, conversation_summaries, graph_health, passing, patterns
from turnkeep_services.memory import promotion, vectors, weights
from turnkeep_services.pipeline import progress, reprocess

Counts = dict[str, int]

_USERS_A_TASK = 10
_TASKS_AT_ONCE = 4

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Definition:
    description: str
    cadence: Literal["sweep", "hourly", "daily"]
    once: Callable[[Runtime, bool], Counts] | None = None
    for_each_user: Callable[[Runtime, UUID, bool], Counts] | None = None

    def every(self, settings: Settings) -> float:
        return float(getattr(settings, f"{self.cadence}_seconds"))


def _sweep(runtime: Runtime, dry_run: bool) -> Counts:
    """The pipeline's own sweep, and runs of other jobs whose messages were lost."""
    with runtime.db.autocommit() as tx:
        stranded = tx.column(queries.jobs.stranded)
    for name in [] if dry_run else stranded:
        runtime.queues.send(f"{name}.users")
    return progress.sweep(runtime, dry_run) | ({"jobs": len(stranded)} if stranded else {})


JOBS = {
    "sweep": Definition("Wake stranded work", "sweep", once=_sweep),
    "llm-retry": Definition("Ask the LLM again where it failed", "hourly", for_each_user=reprocess.retry_with_llm),
    "patterns": Definition("Learn strategies and insights", "hourly", for_each_user=patterns.learn_patterns),
    "promotion": Definition("Move well-used facts to _global", "hourly", for_each_user=promotion.promote),
    "graph-health": Definition(
        "Compare Neo4j with Postgres, and repair", "hourly", for_each_user=graph_health.check_graph
    ),
    "summary-pins": Definition("Refresh summaries whose pin ran out", "hourly", for_each_user=refresh_expired),
    "conversation-summaries": Definition(
        "Have the LLM reword the summaries of quiet conversations",
        "hourly",
        for_each_user=conversation_summaries.reword_summaries,
    ),
    "passing": Definition("End passing states that are over", "hourly", for_each_user=passing.end_passed_facts),
    "expiry": Definition("Move expired turns to the trash", "hourly", for_each_user=expiry.trash_expired_turns),
    "decay": Definition("Archive facts that have faded", "daily", for_each_user=weights.fade_facts),
    "cleanup": Definition("Archive idle conversations and empty the trash", "daily", for_each_user=cleanup.clean_up),
    "reembed": Definition("Make missing vectors", "daily", for_each_user=vectors.catch_up),
    "audit-partitions": Definition(
        "Create and drop audit partitions", "daily", once=audit_partitions.maintain_partitions
    ),
}


def _definition(name: str) -> Definition:
    if name not in JOBS:
        raise NotFound(f"There is no such job. The jobs are: {', '.join(JOBS)}.")
    return JOBS[name]


def list_jobs(runtime: Runtime) -> list[Job]:
    with runtime.db.autocommit() as tx:
        last = {row["name"]: row for row in tx.rows(queries.jobs.latest_runs)}
    return [_job(runtime, name, last.get(name)) for name in JOBS]


def _job(runtime: Runtime, name: str, last: JobRunRow | None) -> Job:
    every = JOBS[name].every(runtime.settings)
    described = {"name": name, "description": JOBS[name].description, "every_seconds": every}
    if last is None:
        return Job.model_validate({**described, "overdue": False})
    late = runtime.clock() - last["started_at"] > timedelta(seconds=2 * every + 60)
    return Job.model_validate({**last, **described, "overdue": late})


def find_due_jobs(runtime: Runtime) -> list[str]:
    """Jobs that never ran, never finished, or missed their turn while the system was down."""
    now = runtime.clock()
    return [
        job.name
        for job in list_jobs(runtime)
        if not job.started_at or not job.finished_at or (now - job.started_at).total_seconds() >= job.every_seconds
    ]


@contextmanager
def _alone(runtime: Runtime, name: str) -> Iterator[None]:
    with runtime.db.transaction(name=name) as tx:
        if not tx.value(queries.jobs.try_lock):
            raise Conflict(f"The job {name} is running already.")
        yield


def _attempt(name: str, work: Callable[[], Counts]) -> tuple[Counts, str | None]:
    try:
        return work(), None
    except Unavailable as error:
        return {}, str(error)
    except Exception as error:
        log.exception("a job failed", extra={"fields": {"job": name}})
        return {}, describe(error)


def start_run(runtime: Runtime, name: str) -> None:
    """What beat does. If the last run still has users left, this resumes it and starts no other."""
    definition = _definition(name)
    with _alone(runtime, name):
        with runtime.db.transaction(name=name) as tx:
            if not tx.value(queries.jobs.users_left):
                tx.run(queries.jobs.start)
                if definition.for_each_user:
                    tx.run(queries.jobs.add_users)
        if once := definition.once:
            _record(runtime, name, None, *_attempt(name, lambda: once(runtime, False)))
    with runtime.db.autocommit(name=name) as tx:
        tx.run(queries.jobs.finish)
        (left,) = tx.column(queries.jobs.users_left)
    for _ in range(min(_TASKS_AT_ONCE, -(-left // _USERS_A_TASK))):
        runtime.queues.send(f"{name}.users")


def continue_run(runtime: Runtime, name: str) -> int:
    """Do the job for the next few users of its run. Returns how many."""
    work = _definition(name).for_each_user
    for done in range(_USERS_A_TASK):
        with runtime.db.autocommit(name=name) as tx:
            user = tx.value(queries.jobs.take_user)
        if not user or not work:
            return done
        _record(runtime, name, user, *_attempt(name, partial(work, runtime, user, False)))
    runtime.queues.send(f"{name}.users")
    return _USERS_A_TASK


def _record(runtime: Runtime, name: str, user: UUID | None, counts: Counts, error: str | None) -> None:
    with runtime.db.transaction(name=name, user=user) as tx:
        total = Counter(tx.value(queries.jobs.result_for_update) or {})
        total.update(counts)
        tx.run(queries.jobs.record, result=as_json(dict(total)), error=error)
        tx.run(queries.jobs.finish)


def run_job(runtime: Runtime, name: str, dry_run: bool = False, user: str | None = None) -> Job:
    """Run it now, and return when it is done. A dry run, or a run for one user, is not recorded."""
    definition = _definition(name)
    if user and not definition.for_each_user:
        raise InvalidInput.at("user", f"the job {name} does not go user by user")
    if not dry_run and not user:
        start_run(runtime, name)
        while continue_run(runtime, name):
            pass
        return _when_finished(runtime, name)
    with runtime.db.autocommit() as tx:
        if user and not tx.first(queries.users.get, user=ids.user_id(user)):
            raise NotFound("Nothing is stored for this user.")
    started = runtime.clock()
    total = Counter(definition.once(runtime, dry_run) if definition.once else {})
    if work := definition.for_each_user:
        for each in [ids.user_id(user)] if user else users.all_ids(runtime):
            total.update(work(runtime, each, dry_run))
    run = JobRunRow(name=name, started_at=started, finished_at=runtime.clock(), ok=True, result=total, error=None)
    return _job(runtime, name, run)


def _when_finished(runtime: Runtime, name: str) -> Job:
    """Workers may still hold the last few users."""
    deadline = time.monotonic() + runtime.settings.wait_seconds
    while (
        not (job := next(job for job in list_jobs(runtime) if job.name == name)).finished_at
        and time.monotonic() < deadline
    ):
        time.sleep(0.1)
    return job
