"""Routes for recall, and for finding one's way through a memory."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import AnyKey, QuietReader, Reader, Searcher, Services
from turnkeep.api.paths import PathName
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.context import Context, ContextRequest
from turnkeep_schemas.overview import (
    Expansion,
    MemoryIndex,
    Neighbour,
    NeighbourQuery,
    NodeQuery,
    Synopsis,
    SynopsisQuery,
)
from turnkeep_schemas.recall import Recalled, RecallRequest
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import expiry
from turnkeep_services.operations import channel_keys
from turnkeep_services.operations.api_keys import Grant
from turnkeep_services.recall import search
from turnkeep_services.views.context import writing
from turnkeep_services.views.overview import nodes, synopsis

router = APIRouter(prefix="/v1/users/{user}", tags=["recall"])


def _admit(runtime: Runtime, grant: Grant, user: str, others: list[str]) -> None:
    for other in others:
        grant.require("read", other)
    for name in {user, *others}:
        expiry.trash_expired_turns(runtime, ids.user_id(name))


@router.post("/recall", name="recall")
def recall_memories(
    runtime: Services, grant: AnyKey, origin: Searcher, user: PathName, request: RecallRequest
) -> Recalled:
    """The memories that best answer a question, and a block of them for a prompt."""
    _admit(runtime, grant, user, request.other_users)
    return search.recall(runtime, user, channel_keys.narrow_request(origin, request), origin)


@router.post("/context")
def get_context(runtime: Services, grant: AnyKey, origin: Searcher, user: PathName, request: ContextRequest) -> Context:
    """The one block that an agent puts into its prompt."""
    _admit(runtime, grant, user, request.other_users)
    return writing.write_context(runtime, user, channel_keys.narrow_request(origin, request), origin)


@router.get("/synopsis")
def get_synopsis(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[SynopsisQuery, Query()]
) -> Synopsis:
    """The user in a few lines, for the top of a prompt."""
    return synopsis.get_synopsis(runtime, user, query)


@router.get("/index")
def get_index(
    runtime: Services, origin: QuietReader, user: PathName, query: Annotated[NodeQuery, Query()]
) -> MemoryIndex:
    """The domains, and the heaviest entities and facts."""
    return nodes.get_index(runtime, user, query, origin)


@router.get("/nodes/{id}")
def expand_node(
    runtime: Services, origin: QuietReader, user: PathName, id: UUID, query: Annotated[NodeQuery, Query()]
) -> Expansion:
    """An entity with its facts, or a fact with its entities and turns."""
    return nodes.expand_node(runtime, user, id, query, origin)


@router.get("/nodes/{id}/neighbours")
def list_neighbours(
    runtime: Services, origin: QuietReader, user: PathName, id: UUID, query: Annotated[NeighbourQuery, Query()]
) -> Page[Neighbour]:
    """What is one hop from an entity or a fact, weightiest first."""
    return Page(items=nodes.list_neighbours(runtime, user, id, query, origin))
