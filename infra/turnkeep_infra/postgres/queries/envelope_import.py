"""The queries in envelope_import.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.facts import Validity


class IdOwnerRow(TypedDict):
    id: UUID
    user_id: UUID


class PresentTurnRow(TypedDict):
    id: UUID
    name: str
    channel_id: UUID
    content: str
    blanked: bool
    fingerprint: UUID
    at: datetime
    utc_offset: int
    version: int
    stage: str | None


class PresentDocumentRow(TypedDict):
    conversation_id: UUID
    updated_at: datetime
    sections: list[UUID]


class PresentContainerRow(TypedDict):
    section: Literal["conversations", "channels"]
    id: UUID
    channel_id: UUID | None


class DerivedStateRow(TypedDict):
    id: UUID
    validity: Validity | None
    merged_into: UUID | None


_SQL = load_sql(__file__)

owners = Query[IdOwnerRow](_SQL["owners"])
turns = Query[PresentTurnRow](_SQL["turns"])
documents = Query[PresentDocumentRow](_SQL["documents"])
tombstoned = Column[UUID](_SQL["tombstoned"])
unbury = Command(_SQL["unbury"])
containers = Query[PresentContainerRow](_SQL["containers"])
mark_failed = Command(_SQL["mark_failed"])
mark_done = Command(_SQL["mark_done"])
drop_vectors = Command(_SQL["drop_vectors"])
drop_stale_insight_vectors = Command(_SQL["drop_stale_insight_vectors"])
derived_states = Query[DerivedStateRow](_SQL["derived_states"])
