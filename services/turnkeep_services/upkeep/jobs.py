"""The scheduled jobs: what they are, running one, and how each last went."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from turnkeep_infra.logs import describe
from turnkeep_infra.postgres.database import Row, as_json
from turnkeep_schemas.errors import Conflict, NotFound
from turnkeep_schemas.operations import Job
from turnkeep_schemas.settings import Settings
from turnkeep_services.pipeline import progress
from turnkeep_services.runtime import Runtime
from turnkeep_services.upkeep import audit_partitions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Definition:
    description: str
    cadence: Literal["sweep_seconds", "daily_seconds"]
    work: Callable[[Runtime, bool], dict[str, int]]

    def every(self, settings: Settings) -> float:
        return float(getattr(settings, self.cadence))


JOBS = {
    "sweep": Definition("Wake stranded work", "sweep_seconds", progress.sweep),
    "audit-partitions": Definition("Create and drop audit partitions", "daily_seconds", audit_partitions.maintain),
}


def listed(runtime: Runtime) -> list[Job]:
    with runtime.db.read() as tx:
        last = {row["name"]: row for row in tx.rows("jobs.all")}
    return [_job(runtime, name, last.get(name, {})) for name in JOBS]


def _job(runtime: Runtime, name: str, last: Row) -> Job:
    every = JOBS[name].every(runtime.settings)
    late = bool(last) and runtime.clock() - last["started_at"] > timedelta(seconds=2 * every + 60)
    fields = {"name": name, "description": JOBS[name].description, "every_seconds": every, "overdue": late}
    return Job.model_validate(last | fields)


def due(runtime: Runtime) -> list[str]:
    """Jobs that never ran, or missed their turn while the system was down."""
    now = runtime.clock()
    return [
        job.name
        for job in listed(runtime)
        if not job.started_at or (now - job.started_at).total_seconds() >= job.every_seconds
    ]


def run(runtime: Runtime, name: str, dry_run: bool = False) -> Job:
    """Run it now, here. A dry run reports what it would do, and is not recorded."""
    if name not in JOBS:
        raise NotFound(f"There is no such job. The jobs are: {', '.join(JOBS)}.")
    if dry_run:
        started = runtime.clock()
        result = JOBS[name].work(runtime, True)
        return _job(
            runtime, name, {"started_at": started, "finished_at": runtime.clock(), "ok": True, "result": result}
        )
    with runtime.db.read(name=name) as tx:
        if not tx.value("jobs.try_lock"):
            raise Conflict(f"The job {name} is running already.")
        try:
            tx.run("jobs.start")
            try:
                result, error = JOBS[name].work(runtime, False), None
            except Exception as failure:
                log.exception("a job failed", extra={"fields": {"job": name}})
                result, error = {}, describe(failure)
            tx.run("jobs.finish", result=as_json(result), error=error, now=runtime.clock())
        finally:
            tx.run("jobs.unlock")
    return next(job for job in listed(runtime) if job.name == name)
