"""Routes for export and import."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from turnkeep.api import waiting
from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import ChannelName
from turnkeep_schemas.envelope import Envelope, Imported, ImportOptions
from turnkeep_services.transfer.envelope import checking, exporting, importing

MAX_IMPORT_BYTES = 512 * 2**20

router = APIRouter(prefix="/v1/users/{user}", tags=["export and import"], max_body_size=MAX_IMPORT_BYTES)

# The route reads the body itself, so that it does so only for a caller with a key, and in any encoding.
_ENVELOPE = {"required": True, "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Envelope"}}}}


@router.get("/export", response_model=Envelope)
def export_memory(runtime: Services, origin: Reader, user: PathName, channel: ChannelName | None = None) -> Response:
    """All that is held on this user or in one channel, the trash included, without vectors."""
    return Response(exporting.as_json(exporting.export_memory(runtime, user, channel)), media_type="application/json")


@router.post(
    "/import",
    status_code=202,
    responses={200: {"model": Imported, "description": "Also embedded, or a dry run"}},
    openapi_extra={"requestBody": _ENVELOPE},
)
async def import_memory(
    runtime: Services,
    origin: Writer,
    user: PathName,
    options: Annotated[ImportOptions, Query()],
    request: Request,
    response: Response,
) -> Imported:
    """All of an export or, if anything in it is wrong, nothing. Vectors and the graph follow."""
    envelope = await run_in_threadpool(checking.parse_envelope, await request.body())
    imported = await run_in_threadpool(importing.import_envelope, runtime, user, envelope, options, origin)
    if options.dry_run:
        response.status_code = 200
    elif options.wait:
        await waiting.wait_for_backlog(runtime, user, response)
    return imported
