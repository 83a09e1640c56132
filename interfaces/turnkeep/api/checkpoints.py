"""Routes for where a project stands."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from turnkeep.api import waiting
from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.checkpoints import Checkpoint, CheckpointQuery, NewCheckpoint
from turnkeep_services.personal import checkpoints

router = APIRouter(prefix="/v1/users/{user}/checkpoints", tags=["checkpoints"])


@router.get("/{project}")
def get_checkpoint(
    runtime: Services, origin: Reader, user: PathName, project: PathName, query: Annotated[CheckpointQuery, Query()]
) -> Checkpoint:
    """The latest one of the project with this name, in any letter case."""
    return checkpoints.get_checkpoint(runtime, user, project, query.channel)


@router.put("/{project}", status_code=202, responses={200: {"model": Checkpoint, "description": "Consolidated"}})
async def set_checkpoint(
    runtime: Services,
    origin: Writer,
    user: PathName,
    project: PathName,
    checkpoint: NewCheckpoint,
    response: Response,
    wait: bool = False,
) -> Checkpoint:
    """Save where a project stands, in place of its last checkpoint."""
    accepted = await run_in_threadpool(checkpoints.accept_checkpoint, runtime, user, project, checkpoint, origin)
    if wait and await waiting.wait_for_turns(runtime, user, accepted.ids, response):
        return await run_in_threadpool(
            checkpoints.get_checkpoint_of_turn, runtime, user, project, accepted.ids[0], checkpoint.channel
        )
    return Checkpoint(project=project, fact=None)
