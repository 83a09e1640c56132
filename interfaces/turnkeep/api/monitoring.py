"""Routes for probes and for Prometheus."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from turnkeep.api.access import Admin, Services
from turnkeep_schemas.operations import Health
from turnkeep_services.operations import health, metrics

router = APIRouter(tags=["monitoring"])

_UNWELL: dict[int | str, dict[str, Any]] = {503: {"model": Health, "description": "Something is wrong"}}


@router.get("/health", responses=_UNWELL)
@router.get("/ready", responses=_UNWELL, name="get_readiness")
def get_health(runtime: Services, response: Response) -> Health:
    """503 while a store or a model is away, work has waited too long or a job is overdue. Needs no key."""
    report = health.check_health(runtime)
    response.status_code = 200 if report.ok else 503
    return report


@router.get("/live", status_code=204)
async def get_liveness() -> None:
    """Answers as long as this process does, so that nothing restarts it for a fault elsewhere. Needs no key."""


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(runtime: Services, origin: Admin) -> Response:
    """For Prometheus. They cover the whole system, so scrape one API process."""
    return Response(metrics.exposition(runtime), media_type=CONTENT_TYPE_PLAIN_0_0_4)
