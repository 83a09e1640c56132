"""The queries in facts.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.rows import FactDetailsRow, FactRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.facts import Validity


class WeighedFactRow(FactDetailsRow):
    weight: float
    said_at: datetime
    metadata: JsonObject
    expires_at: datetime | None


class DerivedFactRow(TypedDict):
    """The columns of a fact that follow from its claims."""

    id: UUID
    anchor_id: UUID
    merged_into: None
    claim_id: UUID
    channel_id: UUID
    subject_id: UUID
    object_id: UUID | None
    entity_ids: list[UUID]
    claim_ids: list[UUID]
    importance: float
    confidence: float
    lasting: bool
    validity: Validity
    reason: str | None
    occurred_at: datetime
    valid_from: datetime
    ended_at: datetime | None
    superseded_by: UUID | None
    maybe_superseded_by: UUID | None
    hidden: bool


class NewFactRow(DerivedFactRow):
    """What `save` writes."""

    known_from: datetime
    retired_at: datetime | None
    used_at: datetime
    archived_at: datetime | None
    strength: float


_SQL = load_sql(__file__)

to_derive = Query[FactRow](_SQL["to_derive"])
save = Command(_SQL["save"])
close_versions = Command(_SQL["close_versions"])
absorb = Command(_SQL["absorb"])
delete = Command(_SQL["delete"])
set_disputes = Column[UUID](_SQL["set_disputes"])
link_nearest = Column[UUID](_SQL["link_nearest"])
page = Query[WeighedFactRow](_SQL["page"])
by_ids = Query[WeighedFactRow](_SQL["by_ids"])
outdated_by = Column[UUID](_SQL["outdated_by"])
past_their_end = Query[FactRow](_SQL["past_their_end"])
successor = Column[UUID](_SQL["successor"])
share_privacy = Command(_SQL["share_privacy"])
