"""Routes for documents. Deleting and restoring them is with the other routes that forget."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from turnkeep.api import waiting
from turnkeep.api.access import Reader, Services, Writer
from turnkeep.api.paths import PathName
from turnkeep_schemas.base import MAX_NAME_CHARS, Page, storable
from turnkeep_schemas.documents import Document, DocumentEdit, DocumentQuery, DocumentWithText, Estimate, NewDocument
from turnkeep_schemas.errors import InvalidInput
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.documents import library
from turnkeep_services.pipeline import progress

router = APIRouter(prefix="/v1/users/{user}/documents", tags=["documents"])

_BYTES = {"type": "string", "format": "binary"}
_FILE = {
    "requestBody": {
        "required": True,
        "content": {
            "application/octet-stream": {"schema": _BYTES},
            "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _BYTES}, "required": ["file"]}},
        },
    }
}
_SETTLED: dict[int | str, dict[str, Any]] = {200: {"model": Document, "description": "Ready, or failed"}}


async def _sent(request: Request, new: NewDocument) -> tuple[NewDocument, bytes]:
    if not request.headers.get("Content-Type", "").startswith("multipart/form-data"):
        return new, await request.body()
    async with request.form(max_files=1) as form:
        if not isinstance(file := form.get("file"), UploadFile):
            raise InvalidInput.at("file", "the form has no file of this name")
        name = new.name or storable(file.filename or "").strip()[:MAX_NAME_CHARS]
        return new.model_copy(update={"name": name}), await file.read()


async def _reply(runtime: Runtime, user: str, document: Document, wait: bool, response: Response) -> Document:
    def state() -> progress.State:
        processing = library.outline(runtime, user, document.id).status == "processing"
        return "pending" if processing else progress.state_of_turns(runtime, user, [])

    if document.status != "processing":
        response.status_code = 200
    elif wait and await waiting.wait_for_work(runtime, state, response):
        return await run_in_threadpool(library.outline, runtime, user, document.id)
    return document


@router.post("", status_code=202, responses=_SETTLED, openapi_extra=_FILE)
async def upload_document(
    runtime: Services,
    origin: Writer,
    user: PathName,
    new: Annotated[NewDocument, Query()],
    request: Request,
    response: Response,
) -> Document:
    """Text, Markdown or PDF, as the body or as a form's `file`. Of an image, only the metadata is kept."""
    new, raw = await _sent(request, new)
    document = await run_in_threadpool(library.upload_document, runtime, user, new, raw, origin)
    return await _reply(runtime, user, document, new.wait, response)


@router.post("/estimate", openapi_extra=_FILE)
async def estimate_document(
    runtime: Services, origin: Writer, user: PathName, new: Annotated[NewDocument, Query()], request: Request
) -> Estimate:
    """How long the same upload would take. Nothing is stored."""
    return await run_in_threadpool(library.estimate_upload, runtime, *await _sent(request, new))


@router.get("")
def list_documents(
    runtime: Services, origin: Reader, user: PathName, query: Annotated[DocumentQuery, Query()]
) -> Page[Document]:
    return library.list_documents(runtime, user, query)


@router.get("/{id}")
def get_document(runtime: Services, origin: Reader, user: PathName, id: UUID) -> DocumentWithText:
    return library.get_document(runtime, user, id)


@router.patch("/{id}", status_code=202, responses=_SETTLED)
async def edit_document(
    runtime: Services,
    origin: Writer,
    user: PathName,
    id: UUID,
    edit: DocumentEdit,
    response: Response,
    wait: bool = False,
) -> Document:
    """Rename it, or replace its text."""
    document = await run_in_threadpool(library.edit_document, runtime, user, id, edit, origin)
    return await _reply(runtime, user, document, wait, response)
