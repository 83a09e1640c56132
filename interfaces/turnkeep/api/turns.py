"""Routes for turns."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from turnkeep.api import waiting
from turnkeep.api.access import QuietReader, Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import Page
from turnkeep_schemas.turns import Accepted, Backlog, Progress, StoredTurn, Turn, TurnBatch, TurnQuery
from turnkeep_services.editing import transcripts
from turnkeep_services.editing import turns as editing
from turnkeep_services.intake import accept
from turnkeep_services.lookup import turns
from turnkeep_services.pipeline import progress

router = APIRouter(prefix="/v1/users/{user}", tags=["turns"])


@router.post(
    "/turns", name="publish", status_code=202, responses={200: {"model": Accepted, "description": "Consolidated"}}
)
async def publish_turns(
    runtime: Services, origin: Writer, user: PathName, batch: TurnBatch, response: Response, wait: bool = False
) -> Accepted:
    """202 once the turns are durable. With `wait`, 200 once their facts and summaries are written."""
    take = transcripts.accept_transcript if batch.transcript else accept.accept_batch
    accepted = await run_in_threadpool(take, runtime, user, batch, origin)
    if wait:
        await waiting.wait_for_turns(runtime, user, accepted.ids, response)
    return accepted


@router.get("/turns")
def list_turns(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[TurnQuery, Query()]
) -> Page[StoredTurn]:
    """In order of `at`, `seq`, then acceptance."""
    return turns.list_turns(runtime, user, query)


@router.get("/turns/{id}")
def get_turn(runtime: Services, origin: Reader, user: PathName, id: PathName) -> StoredTurn:
    return turns.get_turn(runtime, user, id)


@router.put("/turns/{id}", status_code=202, responses={200: {"model": Accepted, "description": "Consolidated"}})
async def replace_turn(
    runtime: Services, origin: Writer, user: PathName, id: PathName, turn: Turn, response: Response, wait: bool = False
) -> Accepted:
    """Create a turn, or replace it and withdraw the old content's facts. A field that is left out keeps its value."""
    accepted = await run_in_threadpool(editing.replace_turn, runtime, user, id, turn, origin)
    if wait:
        await waiting.wait_for_turns(runtime, user, accepted.ids, response)
    return accepted


@router.get("/turns/{id}/progress")
def get_turn_progress(runtime: Services, origin: QuietReader, user: PathName, id: PathName) -> Progress:
    """How far a turn has come, from the stream to the graph, and what stopped it if anything did."""
    return progress.get_turn_progress(runtime, user, id)


@router.get("/backlog")
def get_backlog(runtime: Services, origin: QuietReader, user: PathName) -> Backlog:
    """The work that is still to be done for this user."""
    return progress.measure_backlog(runtime, user)
