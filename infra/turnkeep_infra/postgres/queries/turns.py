"""The queries in turns.sql, and what each returns."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.rows import TurnDetailsRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class FingerprintRow(TypedDict):
    id: UUID
    fingerprint: UUID
    stored: bool


class TurnToExtractRow(TypedDict):
    id: UUID
    role: str
    speaker: str | None
    content: str
    at: datetime
    utc_offset: int
    fact_details: Any
    conversation_id: UUID
    channel_id: UUID
    is_section: bool
    context: Any


class DigestRow(TypedDict):
    id: UUID
    digest: str


_SQL = load_sql(__file__)

insert = Column[UUID](_SQL["insert"])
fingerprints = Query[FingerprintRow](_SQL["fingerprints"])
page = Query[TurnDetailsRow](_SQL["page"])
by_ids = Query[TurnDetailsRow](_SQL["by_ids"])
to_extract = Query[TurnToExtractRow](_SQL["to_extract"])
stamp = Column[UUID](_SQL["stamp"])
revive_conversations = Command(_SQL["revive_conversations"])
drop_embeddings = Command(_SQL["drop_embeddings"])
add_embeddings = Command(_SQL["add_embeddings"])
digests = Query[DigestRow](_SQL["digests"])
