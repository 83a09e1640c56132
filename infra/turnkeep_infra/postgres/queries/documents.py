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
    error: str | None


_SQL = load_sql(__file__)

page = Query[ListedDocumentRow](_SQL["page"])
text = Column[str](_SQL["text"])
add = Command(_SQL["add"])
begin = Command(_SQL["begin"])
rename = Command(_SQL["rename"])
processing = Query[IncomingVersionRow](_SQL["processing"])
mark_started = Command(_SQL["mark_started"])
finish = Command(_SQL["finish"])
