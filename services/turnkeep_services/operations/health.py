"""Whether the stores answer, the backlog moves and the jobs run; and what to do when not."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from turnkeep_infra import redis_store, troubles
from turnkeep_infra.models.llm import LlmError
from turnkeep_schemas.errors import TurnkeepError, Unavailable
from turnkeep_schemas.operations import Check, EmbedderInfo, Health, Job
from turnkeep_schemas.turns import Backlog
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.jobs import schedule
from turnkeep_services.pipeline import progress

_SECONDS = 6
_MEANWHILE = {
    "postgres": "Nothing can be read or accepted over HTTP; turns wait in the stream.",
    "redis": "The stream is closed, and accepted turns wait.",
    "neo4j": "Recall does without the graph, whose changes wait.",
    "embedder": "Recall uses keywords only, and accepted turns wait.",
    "llm": "Turns are read by the local models, and again once it is back. `turnkeep doctor` tells more.",
}
_CROWDED = "Requests have had to wait for a connection to Postgres. Look for slow queries, or add API processes."


def check_health(runtime: Runtime, with_embedder: bool = True) -> Health:
    def redis() -> None:
        with redis_store.outages():
            runtime.redis.ping()

    def postgres() -> tuple[list[Job], Backlog]:
        found = schedule.list_jobs(runtime), progress.measure_backlog(runtime, None)
        runtime.refresh_settings()
        return found

    def neo4j() -> None:
        runtime.graph.read("read.ping", 3)
        _raise_trouble(runtime, "neo4j")

    def llm() -> None:
        assert runtime.llm
        runtime.llm.check_reachable()
        _raise_trouble(runtime, "llm")

    questions: dict[str, Callable[[], object]] = {
        "postgres": postgres,
        "redis": redis,
        "neo4j": neo4j,
        **({"llm": llm} if runtime.settings.llm_url else {}),
        **({"embedder": lambda: runtime.dimension} if with_embedder else {}),
    }
    asked: dict[str, Future[Any]] = {name: runtime.probes.submit(ask) for name, ask in questions.items()}
    wait(asked.values(), _SECONDS)
    checks = [_answered(name, answer) for name, answer in asked.items()]
    answers = {check.name: asked[check.name].result() for check in checks if check.ok}
    scheduled, backlog = answers.get("postgres", ([], None))
    is_crowded = runtime.db.is_crowded or runtime.recall_db.is_crowded
    checks.append(Check(name="connections", ok=not is_crowded, detail=_CROWDED if is_crowded else None))
    if backlog:
        checks += _moving(backlog, scheduled, runtime.settings.backlog_alert_seconds)
    embedder = EmbedderInfo(name=runtime.settings.embedder, dimension=answers.get("embedder"))
    return Health(ok=all(check.ok for check in checks), checks=checks, backlog=backlog, embedder=embedder)


def _raise_trouble(runtime: Runtime, part: troubles.Part) -> None:
    if problem := troubles.read_trouble(runtime.redis, part):
        raise Unavailable(problem)


def _answered(name: str, answer: Future[Any]) -> Check:
    try:
        answer.result(0)
    except TimeoutError:
        answer.cancel()
        problem = f"No answer in {_SECONDS} s"
    except (TurnkeepError, LlmError) as error:
        problem = str(error).rstrip(".")
    else:
        return Check(name=name, ok=True)
    return Check(name=name, ok=False, detail=f"{problem}. {_MEANWHILE[name]}")


def _moving(backlog: Backlog, scheduled: list[Job], most_seconds: float) -> list[Check]:
    late = [job.name for job in scheduled if job.overdue]
    problems = {
        "backlog": backlog.oldest_pending_seconds > most_seconds
        and f"The oldest pending work has waited {backlog.oldest_pending_seconds:.0f} s. Check that the consumer and"
        " workers for extract, consolidate and summarize run; if they do, add extract workers.",
        "graph": backlog.graph_lag_seconds > most_seconds
        and f"The graph is {backlog.graph_lag_seconds:.0f} s behind. Check that Neo4j and a worker for project run.",
        "jobs": late and f"Overdue: {', '.join(late)}. Check that beat and a worker for upkeep run.",
    }
    return [
        Check(name=name, ok=not problem, detail=str(problem) if problem else None) for name, problem in problems.items()
    ]
