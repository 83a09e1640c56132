"""Routes that question the memory as a whole."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from turnkeep.api.access import QuietReader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.thinking import (
    Challenged,
    ChallengeRequest,
    Connection,
    ConnectRequest,
    Decided,
    Emerged,
    EmergeQuery,
    GraphQuery,
    GraphView,
    ReportQuery,
    Verdict,
)
from turnkeep_services.views.analysis import emerge, graph_view, report
from turnkeep_services.views.analysis.challenge import challenge as challenge_claim
from turnkeep_services.views.analysis.connect import connect as connect_topics

router = APIRouter(prefix="/v1/users/{user}", tags=["thinking"])


class Markdown(PlainTextResponse):
    media_type = "text/markdown"


@router.post("/challenge", name="challenge")
def find_objections(runtime: Services, origin: QuietReader, user: PathName, request: ChallengeRequest) -> Challenged:
    """The facts that oppose or qualify a claim."""
    return challenge_claim(runtime, user, request, origin)


@router.post("/connect", name="connect")
def find_bridge(runtime: Services, origin: QuietReader, user: PathName, request: ConnectRequest) -> Connection:
    """A shortest bridge between two names or topics, or else where they come closest."""
    return connect_topics(runtime, user, request, origin)


@router.get("/emerge", name="emerge")
def find_clusters(
    runtime: Services, origin: QuietReader, user: PathName, query: Annotated[EmergeQuery, Query()]
) -> Emerged:
    """Facts and sections that belong together and have no concept yet, each with a proposed name."""
    return emerge.find_clusters(runtime, user, query, origin)


@router.post("/emerge")
def settle_cluster(runtime: Services, origin: Writer, user: PathName, verdict: Verdict) -> Decided:
    """Approve a cluster as a concept, or skip it."""
    return emerge.decide_cluster(runtime, user, verdict, origin)


@router.get("/report", response_class=Markdown)
def get_report(runtime: Services, origin: QuietReader, user: PathName, query: Annotated[ReportQuery, Query()]) -> str:
    """Domains, the heaviest nodes, recent changes and links across domains."""
    return report.write_report(runtime, user, query, origin)


@router.get("/graph")
def get_graph(
    runtime: Services, origin: QuietReader, user: PathName, query: Annotated[GraphQuery, Query()]
) -> GraphView:
    """Entities and the standing facts between them, few enough to draw."""
    return graph_view.get_graph(runtime, user, query, origin)
