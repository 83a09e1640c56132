"""Routes for entities."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Page
from turnkeep_schemas.editing import EntityEdit, Merge, PastMerge, Scan, Unmerge
from turnkeep_schemas.entities import Entity, EntityQuery
from turnkeep_services.editing import entities as editing
from turnkeep_services.lookup import entities

router = APIRouter(prefix="/v1/users/{user}", tags=["entities"])


@router.get("/entities")
def list_entities(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[EntityQuery, Query()]
) -> Page[Entity]:
    """With the summaries of one channel's view. An entity that was merged into another is not listed."""
    return entities.list_entities(runtime, user, query)


@router.get("/entities/{id}")
def get_entity(
    runtime: Services, origin: Reader, user: PathName, id: UUID, channel: ChannelName = GLOBAL_CHANNEL
) -> Entity:
    return entities.get_entity(runtime, user, id, channel)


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
