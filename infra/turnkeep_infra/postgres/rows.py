"""Whole rows of the tables and views that several queries return. The migrations say what the columns mean."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject, SlotJson, SourceJson, ToolUseJson
from turnkeep_schemas.claims import Precision, Tense
from turnkeep_schemas.documents import DocumentStatus
from turnkeep_schemas.facts import Privacy, Status, Validity
from turnkeep_schemas.feedback import Sentiment
from turnkeep_schemas.summaries import Audience
from turnkeep_schemas.turns import Outcome, Role


class FactDetailsRow(TypedDict):
    """A row of `fact_details`."""

    id: UUID
    number: int
    user_id: UUID
    channel_id: UUID
    subject_id: UUID
    object_id: UUID | None
    entity_ids: list[UUID]
    claim_id: UUID
    version: int
    fact: bytes
    text: str
    kind: str
    domain: str
    tags: list[str]
    files: list[str]
    subject: str
    channel: str
    speaker: str | None
    utc_offset: int
    ended_utc_offset: int | None
    turn_id: UUID
    attribute: str
    topic: str
    owner_id: UUID
    relation: str
    object: str
    tense: Tense
    negated: bool
    precision: Precision | None
    slot: SlotJson
    public: bool
    status: Status
    validity: Validity
    confidence: float
    importance: float
    pinned: bool
    privacy: Privacy | None
    recall_count: int
    occurred_at: datetime
    valid_from: datetime
    ended_at: datetime | None
    learned_at: datetime
    known_from: datetime
    retired_at: datetime | None
    superseded_by: UUID | None
    maybe_superseded_by: UUID | None
    sources: list[SourceJson]


class TurnDetailsRow(TypedDict):
    """A row of `turn_details`."""

    key: UUID
    id: str
    user: str
    conversation: str
    channel: str
    role: Role
    speaker: str | None
    content: str
    at: datetime
    utc_offset: int
    seq: int | None
    position: int
    number: int
    metadata: JsonObject
    tools: list[ToolUseJson]
    outcome: Outcome | None
    door: str
    writer: str
    accepted_at: datetime
    trashed_at: datetime | None
    user_id: UUID
    conversation_id: UUID
    channel_id: UUID
    stage: Literal["accepted", "extracted", "failed", "consolidated"]
    expires_at: datetime | None


class FactRow(TypedDict):
    """A row of `facts`."""

    id: UUID
    number: int
    user_id: UUID
    anchor_id: UUID | None
    merged_into: UUID | None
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
    llm_doubted: UUID | None
    hidden: bool
    learned_at: datetime
    known_from: datetime
    retired_at: datetime | None
    labels: JsonObject
    privacy: Privacy | None
    pinned: bool
    strength: float
    used_at: datetime
    recall_count: int
    archived_at: datetime | None
    trashed_at: datetime | None
    version: int


class EntityRow(TypedDict):
    """A row of `entities`."""

    id: UUID
    number: int
    user_id: UUID
    anchor_id: UUID
    merged_into: UUID | None
    turn_id: UUID | None
    name: str
    type: str
    base_type: str
    aliases: list[str]
    roles: list[str]
    is_user: bool
    chosen_name: str | None
    chosen_type: str | None
    created_at: datetime
    trashed_at: datetime | None
    version: int


class TurnRow(TypedDict):
    """A row of `turns`."""

    id: UUID
    number: int
    user_id: UUID
    channel_id: UUID
    conversation_id: UUID
    name: str
    fingerprint: UUID
    role: Role
    speaker: str | None
    content: str
    at: datetime
    utc_offset: int
    seq: int | None
    position: int
    metadata: JsonObject
    tools: list[ToolUseJson]
    outcome: Outcome | None
    fact_details: JsonObject | None
    door: str
    writer: str
    accepted_at: datetime
    trashed_at: datetime | None
    version: int
    llm_failures: int
    blanked: bool
    expires_at: datetime | None


class ConversationRow(TypedDict):
    """A row of `conversations`."""

    id: UUID
    user_id: UUID
    name: str
    created_at: datetime
    archived_at: datetime | None
    trashed_at: datetime | None
    memory: bool
    started: bool


class DocumentRow(TypedDict):
    """A row of `documents`."""

    conversation_id: UUID
    number: int
    user_id: UUID
    id: UUID
    channel_id: UUID
    name: str
    media_type: str
    size: int
    speaker: str | None
    pages: int | None
    width: int | None
    height: int | None
    status: DocumentStatus
    error: str | None
    incoming: list[UUID]
    started_at: datetime | None
    created_at: datetime
    updated_at: datetime


class NoteRow(TypedDict):
    """A row of `notes`."""

    user_id: UUID
    kind: Literal["values", "context", "reading", "style"]
    name: str
    entity_id: UUID | None
    text: str | None
    not_applicable: bool
    asked: bool
    updated_at: datetime


class SummaryRow(TypedDict):
    """A row of `summaries`."""

    entity_id: UUID
    channel_id: UUID
    audience: Audience
    user_id: UUID
    text: str
    cites: list[UUID]
    author: str
    written_at: datetime
    pinned_until: datetime | None


class FeedbackRow(TypedDict):
    """A row of `feedback`."""

    number: int
    user_id: UUID
    conversation_id: UUID
    sentiment: Sentiment
    used: list[UUID]
    expanded: list[UUID]
    corrected: list[UUID]
    suggested: int
    created_at: datetime


class UserRow(TypedDict):
    """A row of `users`."""

    id: UUID
    name: str | None
    version: int
    purged_version: int
    erased_at: datetime | None
    redis_stale: bool
    needs_vectors: bool
    notes_version: int
    needs_name_keys: bool


class ChannelRow(TypedDict):
    """A row of `channels`."""

    id: UUID
    user_id: UUID
    name: str
    promotes: bool
