"""The queries in documents.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.rows import DocumentRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class ListedDocumentRow(DocumentRow):
    trashed_at: datetime | None
    channel: str
    sections: int
    section_ids: list[UUID]
    facts: int


class IncomingVersionRow(TypedDict):
    conversation_id: UUID
    id: UUID
    incoming: list[UUID]
    started_at: datetime | None
    unfinished: int
    untouched: int
    characters: int
    error: str | None


_SQL = load_sql(__file__)

page = Query[ListedDocumentRow](_SQL["page"])
text = Column[str](_SQL["text"])
add = Command(_SQL["add"])
begin_version = Command(_SQL["begin_version"])
rename = Command(_SQL["rename"])
incoming_versions = Query[IncomingVersionRow](_SQL["incoming_versions"])
mark_started = Command(_SQL["mark_started"])
finish_version = Command(_SQL["finish_version"])
