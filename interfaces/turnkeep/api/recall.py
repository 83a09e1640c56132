"""Routes for recall, and for finding one's way through a memory."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import QuietReader, Reader, Services
from turnkeep.api.paths import PathName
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
from turnkeep_services.recall import search
from turnkeep_services.views.context import writing
from turnkeep_services.views.overview import nodes, synopsis

router = APIRouter(prefix="/v1/users/{user}", tags=["recall"])


@router.post("/recall", name="recall")
def recall_memories(runtime: Services, origin: QuietReader, user: PathName, request: RecallRequest) -> Recalled:
    """The memories that best answer a question, and a block of them for a prompt."""
    return search.recall(runtime, user, request, origin)


@router.post("/context")
def get_context(runtime: Services, origin: QuietReader, user: PathName, request: ContextRequest) -> Context:
    """The one block that an agent puts into its prompt."""
    return writing.write_context(runtime, user, request, origin)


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
