"""Routes for entities."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import Reader, Services
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Page
from turnkeep_schemas.entities import Entity, EntityQuery
from turnkeep_services.reading import entities

router = APIRouter(prefix="/v1/users/{user}", tags=["entities"])


@router.get("/entities")
def list_entities(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[EntityQuery, Query()]
) -> Page[Entity]:
    """With the summaries of one channel's view. An entity that was merged into another is not listed."""
    return entities.listed(runtime, user, query)


@router.get("/entities/{entity}")
def get_entity(
    runtime: Services, origin: Reader, user: PathName, entity: UUID, channel: ChannelName = GLOBAL_CHANNEL
) -> Entity:
    return entities.get(runtime, user, entity, channel)
