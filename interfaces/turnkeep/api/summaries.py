"""Routes for summaries."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from turnkeep.api.access import Reader, Services, Visitor, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Page
from turnkeep_schemas.summaries import Audience, Pin, PublicEntity, PublicQuery, Summary, Timeline
from turnkeep_services.editing import summaries

router = APIRouter(prefix="/v1/users/{user}", tags=["summaries"])


@router.get("/public-summaries")
def list_public_summaries(
    runtime: Services, origin: Visitor, user: PathName, query: Annotated[PublicQuery, Query()]
) -> Page[PublicEntity]:
    """The one route that a key with the `public` scope may call."""
    return summaries.list_public_summaries(runtime, user, query)


@router.get("/entities/{id}/summaries")
def list_summaries(
    runtime: Services, origin: Reader, user: PathName, id: UUID, channel: ChannelName = GLOBAL_CHANNEL
) -> Page[Summary]:
    """With the facts that they cite."""
    return Page(items=summaries.list_summaries(runtime, user, id, channel))


@router.get("/entities/{id}/timeline")
def get_timeline(
    runtime: Services,
    origin: Reader,
    user: PathName,
    id: UUID,
    channel: ChannelName = GLOBAL_CHANNEL,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
) -> Timeline:
    """The entity's latest facts by date, beside the revisions of its summaries."""
    return summaries.get_timeline(runtime, user, id, channel, limit)


@router.put("/entities/{id}/summaries/{audience}/pin")
def pin_summary(
    runtime: Services, origin: Writer, user: PathName, id: UUID, audience: Audience, pin: Pin | None = None
) -> Summary:
    """Set the wording by hand, or keep the present one, for seven days."""
    return summaries.pin_summary(runtime, user, id, audience, pin or Pin(), origin)


@router.delete("/entities/{id}/summaries/{audience}/pin", status_code=204)
def unpin_summary(
    runtime: Services,
    origin: Writer,
    user: PathName,
    id: UUID,
    audience: Audience,
    channel: ChannelName = GLOBAL_CHANNEL,
) -> None:
    summaries.unpin_summary(runtime, user, id, audience, channel, origin)
