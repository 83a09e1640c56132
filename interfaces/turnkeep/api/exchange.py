"""Routes for export and import."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from turnkeep.api import waiting
from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import ChannelName
from turnkeep_schemas.envelope import Envelope, Imported, ImportOptions
from turnkeep_services.core import apart
from turnkeep_services.transfer.envelope import exporting, importing

MAX_IMPORT_BYTES = 512 * 2**20
_LARGE_IMPORT_BYTES = 2 * 2**20
_BLOCK_BYTES = 2**18

router = APIRouter(prefix="/v1/users/{user}", tags=["export and import"], max_body_size=MAX_IMPORT_BYTES)

# The route reads the body itself, so that it does so without holding it in memory, and in any encoding.
_ENVELOPE = {"required": True, "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Envelope"}}}}


@router.get("/export", response_model=Envelope)
def export_memory(runtime: Services, origin: Reader, user: PathName, channel: ChannelName | None = None) -> Response:
    """All that is held on this user or in one channel, the trash included, without vectors."""
    # By way of a file, so that a slow reader holds no transaction open.
    with NamedTemporaryFile(prefix="turnkeep-export-") as file:
        apart.run_apart_if_large(exporting.write_export, runtime, user, channel, path := Path(file.name))
        size, opened = path.stat().st_size, path.open("rb")
    return StreamingResponse(_read_blocks(opened), headers={"Content-Length": str(size)}, media_type="application/json")


def _read_blocks(opened: IO[bytes]) -> Iterator[bytes]:
    with opened:
        while block := opened.read(_BLOCK_BYTES):
            yield block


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
    with NamedTemporaryFile(prefix="turnkeep-import-") as file:
        async for block in request.stream():
            file.write(block)
        file.flush()
        run = apart.run_apart if file.tell() > _LARGE_IMPORT_BYTES else apart.run_apart_if_large
        imported = await run_in_threadpool(run, importing.import_file, runtime, user, Path(file.name), options, origin)
    if options.dry_run:
        response.status_code = 200
    elif options.wait:
        await waiting.wait_for_backlog(runtime, user, response)
    return imported
