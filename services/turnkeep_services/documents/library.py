"""Uploading, listing, reading and editing a user's documents."""

import hashlib
from datetime import datetime
from uuid import UUID, uuid4

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.documents import ListedDocumentRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.documents import (
    Document,
    DocumentEdit,
    DocumentQuery,
    DocumentWithText,
    Estimate,
    NewDocument,
    conversation_of,
)
from turnkeep_schemas.errors import Conflict, InvalidInput, NotFound
from turnkeep_schemas.turns import Turn
from turnkeep_services.core import paging
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.documents import formats, pace, sections
from turnkeep_services.documents.formats import Content
from turnkeep_services.intake import accept
from turnkeep_services.lookup import channels


def _content(runtime: Runtime, new: NewDocument, raw: bytes) -> Content:
    return formats.read_document(new.name or "", raw, new.encoding, runtime.settings.document_seconds)


def estimate_upload(runtime: Runtime, new: NewDocument, raw: bytes) -> Estimate:
    content = _content(runtime, new, raw)
    characters = sum(map(len, content.pages))
    seconds = pace.estimate_seconds(runtime.settings, characters)
    limit = pace.find_time_limit(runtime.settings, characters)
    count = sum(len(sections.split(page)) for page in content.pages)
    return Estimate(
        media_type=content.media_type,
        characters=characters,
        sections=count,
        seconds=seconds,
        limit_seconds=limit,
        fits=seconds <= limit,
    )


def upload_document(runtime: Runtime, name: str, new: NewDocument, raw: bytes, origin: Origin) -> Document:
    """The same file under the same name and channel is the same document. If it had failed, it is tried again."""
    if not new.name:
        raise InvalidInput.at("name", "Field required")
    content = _content(runtime, new, raw)
    document = ids.derive("document", new.channel, new.name, hashlib.sha256(raw).hexdigest())
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        tx, key = change.tx, ids.conversation_id(change.user, conversation_of(document))
        if new.unless_erased and tx.column(queries.erasure.buried_digests, digests=[key]):
            raise Conflict("This document was erased.")
        tx.run(queries.envelope_import.unbury, ids=[key])
        tx.write(queries.users.add_conversations, [{"id": key, "name": conversation_of(document), "memory": True}])
        added = tx.run(
            queries.documents.add,
            **{field: getattr(content, field) for field in ("media_type", "size", "width", "height")},
            key=key,
            id=document,
            channel=change.channel(new.channel),
            name=new.name,
            speaker=new.speaker or _name_other_author(change, content),
            pages=len(content.pages) if content.media_type == formats.PDF else None,
        )
        row = _outside_the_trash(tx, document)
        if added:
            change.trail.add("document.added", conversation=key, document=document)
        if content.pages and (added or (row["status"] == "failed" and not row["sections"])):
            _begin(change, row, content, new.at or content.front_matter.at)
        return Document.model_validate(find_document(tx, document))


def _name_other_author(change: Change, content: Content) -> str | None:
    """The front matter's author, unless that is the user."""
    author = content.front_matter.author
    return author if author and author.casefold() not in (change.user_name.casefold(), "me") else None


def _begin(change: Change, document: ListedDocumentRow, content: Content, at: datetime | None = None) -> None:
    """Each version's sections get new ids, since those of an erased one are never accepted again."""
    accept.refuse_if_full(change.runtime, change.tx, change.user)
    parts = [(page, text) for page, whole in enumerate(content.pages, 1) for text in sections.split(whole)]
    version = uuid4()
    arrivals = [
        accept.Arrival(
            f"{version}.{seq}",
            Turn(
                conversation=conversation_of(document["id"]),
                channel=document["channel"],
                speaker=document["speaker"],
                at=at,
                content=text,
                seq=seq,
                metadata={"page": page} if document["pages"] else {},
            ),
        )
        for seq, (page, text) in enumerate(parts, 1)
    ]
    results = accept.store_turns(change.runtime, change.tx, change.user_name, arrivals, change.origin)
    if set(results) != {accept.Result.ACCEPTED}:
        raise Conflict("Memory is off for this document's conversation.")
    incoming = [ids.turn_id(change.user, arrival.name) for arrival in arrivals]
    change.tx.run(queries.documents.begin_version, key=document["conversation_id"], incoming=incoming)
    change.wakes.add("extract")


def edit_document(runtime: Runtime, name: str, document: UUID, wanted: DocumentEdit, origin: Origin) -> Document:
    with changing(runtime, ids.user_id(name), origin) as change:
        tx, row = change.tx, _outside_the_trash(change.tx, document)
        if wanted.name:
            tx.run(queries.documents.rename, key=row["conversation_id"], name=wanted.name)
        if wanted.text:
            if row["media_type"] not in (formats.PLAIN, formats.MARKDOWN):
                raise InvalidInput.at("text", "only text and Markdown can be edited; upload the new file")
            if row["status"] == "processing":
                raise Conflict("This document is still being processed. Edit it once it is ready.")
            content = formats.text_content(wanted.text, row["media_type"], 0)
            if row["status"] == "failed" or content.pages != [tx.value(queries.documents.text, ids=row["section_ids"])]:
                _begin(change, row, content, content.front_matter.at)
        fields = sorted(wanted.model_dump(exclude_none=True))
        change.trail.add("document.edited", conversation=row["conversation_id"], document=document, fields=fields)
        return Document.model_validate(find_document(tx, document))


def find_document(tx: Transaction, document: UUID) -> ListedDocumentRow:
    key = ids.conversation_id(tx.defaults["user"], conversation_of(document))
    if not (
        row := tx.first(queries.documents.page, only=key, status=None, channel=None, trashed=None, after=0, limit=1)
    ):
        raise NotFound("This user has no such document.")
    return row


def _outside_the_trash(tx: Transaction, document: UUID) -> ListedDocumentRow:
    if (row := find_document(tx, document))["trashed_at"]:
        raise Conflict("That document is in the trash. Restore it, or erase it first.")
    return row


def outline(runtime: Runtime, name: str, document: UUID) -> Document:
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return Document.model_validate(find_document(tx, document))


def get_document(runtime: Runtime, name: str, document: UUID) -> DocumentWithText:
    with runtime.db.snapshot(user=ids.user_id(name)) as tx:
        row = find_document(tx, document)
        return DocumentWithText.model_validate(row | {"text": tx.value(queries.documents.text, ids=row["section_ids"])})


def list_documents(runtime: Runtime, name: str, query: DocumentQuery) -> Page[Document]:
    (after,) = paging.read_cursor(query.cursor, 0)
    with runtime.db.autocommit(user=(user := ids.user_id(name))) as tx:
        channel = channels.filter_id(user, query.channel)
        filters = {"only": None, "status": query.status, "channel": channel, "trashed": query.trashed}
        rows = tx.rows(queries.documents.page, **filters, after=after, limit=query.limit + 1)
    return paging.make_page(Document, rows, query, "number")
