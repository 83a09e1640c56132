"""Routes for operators: the audit trail, jobs, settings and the graph."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from turnkeep.api.access import Admin, Reader, Services
from turnkeep.api.paths import PathName
from turnkeep_schemas import ids
from turnkeep_schemas.base import Name, Page, Paging
from turnkeep_schemas.operations import AuditEntry, AuditQuery, GraphHealth, Job, KnownUser, LlmUsage, Queued, Setting
from turnkeep_schemas.recall import Reembedded
from turnkeep_schemas.thinking import CypherRequest, CypherResult
from turnkeep_schemas.turns import Backlog
from turnkeep_services.core import audit, users
from turnkeep_services.jobs import graph_health, schedule
from turnkeep_services.memory import vectors
from turnkeep_services.operations import live_settings, llm_usage
from turnkeep_services.pipeline import progress
from turnkeep_services.pipeline.projection import project
from turnkeep_services.pipeline.reprocess import reprocess
from turnkeep_services.views.analysis import graph_view

router = APIRouter(tags=["operations"])


@router.get("/v1/backlog")
def get_whole_backlog(runtime: Services, origin: Admin) -> Backlog:
    return progress.measure_backlog(runtime, None)


@router.get("/v1/audit")
def list_all_audit(runtime: Services, origin: Admin, query: Annotated[AuditQuery, Query()]) -> Page[AuditEntry]:
    """The audit trail of every user, oldest first."""
    return audit.list_entries(runtime, None, query)


@router.get("/v1/users/{user}/audit")
def list_audit(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[AuditQuery, Query()]
) -> Page[AuditEntry]:
    """This user's audit trail, oldest first."""
    return audit.list_entries(runtime, user, query)


@router.get("/v1/jobs")
def list_jobs(runtime: Services, origin: Admin) -> Page[Job]:
    """Each scheduled job, with its last run and result."""
    return Page(items=schedule.list_jobs(runtime))


@router.post("/v1/jobs/{job}/run")
def run_job(runtime: Services, origin: Admin, job: PathName, dry_run: bool = False, user: Name | None = None) -> Job:
    """Run a job now, and answer when it is done."""
    return schedule.run_job(runtime, job, dry_run, user)


@router.post("/v1/graph/rebuild", status_code=202)
def rebuild_graph(runtime: Services, origin: Admin, user: Name | None = None) -> Queued:
    """Wipe the graph of one user, or of all, and write it again from Postgres. Watch `graph_pending`."""
    return Queued(queued=project.rebuild(runtime, ids.user_id(user) if user else None, origin))


@router.post("/v1/reprocess", status_code=202)
def reprocess_all_turns(runtime: Services, origin: Admin) -> Queued:
    """Run every user's turns through the current extractor."""
    return Queued(queued=reprocess(runtime, None, None, origin))


@router.post("/v1/reembed", name="reembed")
def reembed_items(runtime: Services, origin: Admin, user: Name | None = None) -> Reembedded:
    """Make the vectors that the present embedder lacks, for a few seconds. Call it until none is `left`."""
    return vectors.reembed(runtime, user)


@router.get("/v1/llm-usage")
def list_llm_usage(runtime: Services, origin: Admin) -> Page[LlmUsage]:
    """Calls and tokens, by day and purpose, latest first."""
    return Page(items=llm_usage.list_usage(runtime))


@router.get("/v1/graph/health")
def list_graph_health(runtime: Services, origin: Admin) -> Page[GraphHealth]:
    """What the hourly comparison of Neo4j with Postgres found, latest first."""
    return Page(items=graph_health.list_trend(runtime))


@router.post("/v1/cypher")
def run_cypher(runtime: Services, origin: Admin, request: CypherRequest) -> CypherResult:
    """Read the graph of all users. Writes, procedures and file or network access are refused."""
    return graph_view.run_cypher(runtime, request, origin)


@router.get("/v1/users")
def list_users(runtime: Services, origin: Admin, query: Annotated[Paging, Query()]) -> Page[KnownUser]:
    return users.list_users(runtime, query)


@router.get("/v1/settings")
def list_settings(runtime: Services, origin: Admin) -> Page[Setting]:
    """Those that can be changed while the system runs."""
    return Page(items=live_settings.list_settings(runtime))


@router.patch("/v1/settings")
def edit_settings(runtime: Services, origin: Admin, values: dict[str, Any]) -> Page[Setting]:
    """By name. They win over the environment, in every process; null gives one back."""
    return Page(items=live_settings.change_settings(runtime, values, origin))
