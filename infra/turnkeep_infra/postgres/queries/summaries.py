"""The queries in summaries.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import SlotJson
from turnkeep_infra.postgres.rows import SummaryRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.claims import Precision, Tense
from turnkeep_schemas.facts import Privacy, Status
from turnkeep_schemas.summaries import Audience


class DueSummaryRow(TypedDict):
    entity_id: UUID
    version: int


class SummarySubjectRow(TypedDict):
    id: UUID
    name: str
    type: str
    base_type: str
    is_user: bool
    trashed_at: datetime | None


class SummaryFactRow(TypedDict):
    entity_id: UUID
    id: UUID
    channel_id: UUID
    subject_id: UUID
    subject: str
    speaker: str | None
    text: str
    public: bool
    privacy: Privacy | None
    status: Status
    owner_id: UUID
    attribute: str
    topic: str
    slot: SlotJson
    negated: bool
    importance: float
    valid_from: datetime
    tense: Tense
    occurred_at: datetime
    precision: Precision | None
    utc_offset: int
    maybe_superseded_by: UUID | None
    is_brought_along: bool
    """It is here only because it probably outdates another of the entity's facts."""


class SummaryInViewRow(SummaryRow):
    channel: str


class SummaryRevisionRow(TypedDict):
    number: int
    entity_id: UUID
    channel_id: UUID
    audience: Audience
    user_id: UUID
    text: str
    cites: list[UUID]
    author: str
    written_at: datetime
    held_until: datetime | None
    channel: str


class WithdrawnFactRow(TypedDict):
    """A fact that is retracted or in the trash."""

    id: UUID
    text: str
    object: str
    negated: bool


class PinFootingRow(TypedDict):
    is_composed: bool
    """Turnkeep wrote the pinned wording, so it gives every fact that it cites."""
    has_facts: bool
    """Some fact about the entity is not in the trash."""


class PublicSummaryRow(TypedDict):
    id: UUID
    number: int
    name: str
    type: str
    public_summary: str


class NewSummaryRow(TypedDict):
    """What `save` writes."""

    entity_id: UUID
    channel_id: UUID
    audience: Audience
    text: str
    cites: list[UUID]
    author: str
    pinned_until: datetime | None


_SQL = load_sql(__file__)

queue = Command(_SQL["queue"])
due = Query[DueSummaryRow](_SQL["due"])
drop_first = Column[UUID](_SQL["drop_first"])
finish = Column[UUID](_SQL["finish"])
subjects = Query[SummarySubjectRow](_SQL["subjects"])
facts = Query[SummaryFactRow](_SQL["facts"])
of_entities = Query[SummaryRow](_SQL["of_entities"])
save = Command(_SQL["save"])
delete = Command(_SQL["delete"])
in_view = Query[SummaryInViewRow](_SQL["in_view"])
revisions = Query[SummaryRevisionRow](_SQL["revisions"])
trim_revisions = Command(_SQL["trim_revisions"])
unpin = Command(_SQL["unpin"])
hold_pin = Command(_SQL["hold_pin"])
held_pins = Query[SummaryRow](_SQL["held_pins"])
drop_held_pin = Command(_SQL["drop_held_pin"])
withdrawn_facts = Query[WithdrawnFactRow](_SQL["withdrawn_facts"])
pin_footing = Query[PinFootingRow](_SQL["pin_footing"])
expired_pins = Column[UUID](_SQL["expired_pins"])
public_page = Query[PublicSummaryRow](_SQL["public_page"])
timeline = Column[UUID](_SQL["timeline"])
unpin_public = Command(_SQL["unpin_public"])
unqueue = Command(_SQL["unqueue"])
