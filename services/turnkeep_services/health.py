"""Whether the stores answer, the backlog moves and the jobs run; and what to do when not."""

from collections.abc import Callable
from contextlib import suppress

from turnkeep_infra import redis_store
from turnkeep_schemas.errors import TurnkeepError
from turnkeep_schemas.operations import Check, Health
from turnkeep_services.pipeline import progress
from turnkeep_services.runtime import Runtime
from turnkeep_services.upkeep import jobs


def _probe(name: str, ask: Callable[[], object]) -> Check:
    try:
        ask()
    except TurnkeepError as error:
        return Check(name=name, ok=False, detail=str(error))
    return Check(name=name, ok=True)


def check(runtime: Runtime) -> Health:
    def postgres() -> None:
        with runtime.db.read() as tx:
            tx.rows("jobs.all")

    def redis() -> None:
        with redis_store.outages():
            runtime.redis.ping()

    checks = [
        _probe("postgres", postgres),
        _probe("redis", redis),
        _probe("neo4j", lambda: runtime.graph.read("read.ping", 3)),
    ]
    backlog = None
    if checks[0].ok:
        with suppress(TurnkeepError):
            backlog = progress.backlog(runtime, None)
            late = [job.name for job in jobs.listed(runtime) if job.overdue]
            checks.append(
                Check(
                    name="jobs", ok=not late, detail=f"Overdue: {', '.join(late)}. Is beat running?" if late else None
                )
            )
    return Health(ok=all(check.ok for check in checks), checks=checks, backlog=backlog)
