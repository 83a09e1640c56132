"""Routes for entities."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Request

from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL, ChannelName, Page
from turnkeep_schemas.editing import EntityEdit, Merge, PastMerge, Scan, Unmerge
from turnkeep_schemas.entities import Entity, EntityQuery
from turnkeep_services.editing import entities as editing
from turnkeep_services.lookup import entities

router = APIRouter(prefix="/v1/users/{user}", tags=["entities"])


def _choose_view(request: Request, channel: str) -> str:
    """Tell a channel that was named from the default. A request that names none sees every entity, whole."""
    if "channel" in request.query_params:
        return channel
    return ALL_CHANNELS


@router.get("/entities")
def list_entities(
    runtime: Services, origin: Reader, user: PathName, request: Request, query: Annotated[EntityQuery, Query()]
) -> Page[Entity]:
    """All entities, or with `channel`, what its view knows of them. One that was merged into another is not listed."""
    return entities.list_entities(runtime, user, query, _choose_view(request, query.channel))


@router.get("/entities/{id}")
def get_entity(
    runtime: Services, origin: Reader, user: PathName, id: UUID, request: Request, channel: ChannelName = GLOBAL_CHANNEL
) -> Entity:
    """With `channel`, as its view knows it, or 404 if it is known only in other channels."""
    return entities.get_entity(runtime, user, id, _choose_view(request, channel))


@router.patch("/entities/{id}")
def edit_entity(runtime: Services, origin: Writer, user: PathName, id: UUID, edit: EntityEdit) -> Entity:
    """Rename or retype an entity."""
    return editing.edit_entity(runtime, user, id, edit, origin)


@router.post("/entities/{id}/merge")
def merge_entity(runtime: Services, origin: Writer, user: PathName, id: UUID, merge: Merge) -> Entity:
    """Merge this entity into another. Their facts are settled against each other."""
    return editing.merge_entities(runtime, user, id, merge.into, origin)


@router.post("/entities/{id}/unmerge")
def unmerge_entity(
    runtime: Services, origin: Writer, user: PathName, id: UUID, what: Unmerge | None = None
) -> Page[Entity]:
    """Undo a merge. The facts go back where they came from, and the two are not merged again."""
    return Page(items=editing.unmerge_entity(runtime, user, id, what or Unmerge(), origin))


@router.get("/merges")
def list_merges(runtime: Services, origin: Reader, user: PathName) -> Page[PastMerge]:
    """The entities that were merged into others, latest first."""
    return Page(items=editing.list_merges(runtime, user))


@router.post("/duplicate-scan")
def scan_for_duplicates(runtime: Services, origin: Writer, user: PathName, dry_run: bool = False) -> Scan:
    """Judge every name again: merge what the rules merge, and list the pairs that need a look."""
    return editing.scan_for_duplicates(runtime, user, dry_run, origin)
