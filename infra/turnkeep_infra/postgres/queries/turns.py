"""The queries in turns.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.rows import TurnDetailsRow, TurnRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.facts import StoredDetails
from turnkeep_schemas.turns import Door, Outcome, Role


class FingerprintRow(TypedDict):
    id: UUID
    fingerprint: UUID
    stored: bool


class EarlierTurnJson(TypedDict):
    id: str
    role: Role
    speaker: str | None
    content: str
    at: str
    utc_offset: int
    position: int
    number: int


class TurnToExtractRow(TypedDict):
    id: UUID
    role: Role
    speaker: str | None
    content: str
    at: datetime
    utc_offset: int
    fact_details: JsonObject | None
    conversation_id: UUID
    channel_id: UUID
    is_section: bool
    context: list[EarlierTurnJson]


class TurnDigestRow(TypedDict):
    id: UUID
    digest: str


class NewTurnRow(TypedDict):
    """What `insert` writes."""

    id: UUID
    name: str
    fingerprint: UUID
    channel_id: UUID
    conversation_id: UUID
    role: Role
    speaker: str | None
    content: str
    at: datetime
    utc_offset: int
    seq: int | None
    metadata: JsonObject
    tools: list[JsonObject]
    outcome: Outcome | None
    fact_details: StoredDetails | None
    door: Door
    writer: str
    expires_at: datetime | None


class PlacedTurnRow(TurnRow):
    conversation: str
    channel: str
    is_section: bool


_SQL = load_sql(__file__)

insert = Column[UUID](_SQL["insert"])
fingerprints = Query[FingerprintRow](_SQL["fingerprints"])
page = Query[TurnDetailsRow](_SQL["page"])
by_ids = Query[TurnDetailsRow](_SQL["by_ids"])
to_extract = Query[TurnToExtractRow](_SQL["to_extract"])
set_version = Column[UUID](_SQL["set_version"])
revive_conversations = Command(_SQL["revive_conversations"])
drop_embeddings = Command(_SQL["drop_embeddings"])
add_embeddings = Command(_SQL["add_embeddings"])
digests = Query[TurnDigestRow](_SQL["digests"])
expired = Column[UUID](_SQL["expired"])
relabel = Command(_SQL["relabel"])
renumber = Command(_SQL["renumber"])
unbury_content = Command(_SQL["unbury_content"])
with_place = Query[PlacedTurnRow](_SQL["with_place"])
