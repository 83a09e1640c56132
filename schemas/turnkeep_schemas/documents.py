"""Documents: files whose sections pass through the pipeline like turns."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Paging, Reply, Request, Time, text_of

MAX_DOCUMENT_CHARS = 2_000_000

DocumentStatus = Literal["processing", "ready", "failed"]


def conversation_of(document: UUID) -> str:
    """The conversation whose turns are its sections."""
    return f"_document:{document}"


class NewDocument(Request):
    name: Name | None = None
    """Its file name. Needed unless the upload is a form that gives one."""
    channel: ChannelName = GLOBAL_CHANNEL
    speaker: Name | None = None
    """Who "I" is in it. Default: the `author` in its front matter, or else the user."""
    at: Time | None = None
    """When it was written, for its facts and dates. Default: the `date` in its front matter, or else now."""
    encoding: Name | None = None
    """For text in neither UTF-8, UTF-16 nor UTF-32."""
    unless_erased: bool = False
    """Refuse it if it was erased before, as an import that is run again should."""
    wait: bool = False


class DocumentEdit(Request):
    name: Name | None = None
    text: Annotated[str, *text_of(MAX_DOCUMENT_CHARS)] | None = None
    """For text and Markdown. Once it is processed, the old version's facts are withdrawn."""


class Document(Reply):
    id: UUID
    name: str
    media_type: str
    size: int
    """In bytes."""
    channel: str
    speaker: str | None
    status: DocumentStatus
    error: str | None
    sections: int
    facts: int
    pages: int | None
    width: int | None
    height: int | None
    created_at: datetime
    updated_at: datetime
    trashed_at: datetime | None


class DocumentWithText(Document):
    text: str


class DocumentQuery(Paging):
    status: DocumentStatus | None = None
    channel: Name | None = None
    trashed: bool = False


class Estimate(Reply):
    media_type: str
    characters: int
    sections: int
    seconds: float
    """Of processing, roughly. Work that is queued ahead of it comes on top."""
    limit_seconds: float
    fits: bool
