"""The queries in erasure.sql, and what each returns."""

from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject, ToolUseJson
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class ErasedCountsRow(TypedDict):
    turns: int
    facts: int
    entities: int
    insights: int
    dead_letters: int


class ErasedContainersRow(TypedDict):
    conversations: int
    channels: int


class ClaimIdsRow(TypedDict):
    id: UUID
    turn_id: UUID
    fact_id: UUID | None


class ErasedClaimRow(ClaimIdsRow):
    span_start: int
    span_end: int
    text: str
    object: str


class BorrowingClaimRow(ClaimIdsRow):
    borrows: list[UUID]
    body: str


class TurnContentRow(TypedDict):
    id: UUID
    content: str
    direct: bool
    waiting: bool


class ErasedTurnRow(TypedDict):
    id: UUID
    conversation_id: UUID
    channel_id: UUID
    beginning: str


class ErasedSummariesRow(TypedDict):
    revisions: int
    entities: list[UUID]


class NoteTextRow(TypedDict):
    kind: Literal["insight", "note", "document", "summary"]
    key: str
    text: str
    name: str


class RawDeadLetterRow(TypedDict):
    id: UUID
    turn_id: UUID | None
    raw: bytes | None


class EntityNamesRow(TypedDict):
    id: UUID
    name: str
    aliases: list[str]
    is_user: bool
    base_type: str
    roles: list[str]
    is_identified: bool
    """Its type is no guess, or it was told apart from another entity."""


class TurnTextRow(TypedDict):
    id: UUID
    number: int
    name: str
    content: str
    speaker: str | None
    metadata: JsonObject
    tools: list[ToolUseJson]
    fact_details: JsonObject | None


class ClaimTextRow(TypedDict):
    fact_id: UUID
    text: str
    labels: JsonObject
    turn_id: UUID
    span_start: int
    span_end: int
    borrows: list[UUID]


class FilteredItemRow(TypedDict):
    kind: Literal["fact", "turn", "conversation"]
    id: UUID
    name: str
    """The id that callers know it by."""
    text: str


_SQL = load_sql(__file__)

delete_user_memory = Query[ErasedCountsRow](_SQL["delete_user_memory"])
delete_user_containers = Query[ErasedContainersRow](_SQL["delete_user_containers"])
claims_to_erase = Query[ErasedClaimRow](_SQL["claims_to_erase"])
borrowers = Query[BorrowingClaimRow](_SQL["borrowers"])
waiting_borrowers = Column[UUID](_SQL["waiting_borrowers"])
turn_contents = Query[TurnContentRow](_SQL["turn_contents"])
blank_turns = Command(_SQL["blank_turns"])
entities_stamped_by = Column[UUID](_SQL["entities_stamped_by"])
delete_turns = Query[ErasedTurnRow](_SQL["delete_turns"])
delete_empty_conversations = Column[UUID](_SQL["delete_empty_conversations"])
delete_empty_channels = Command(_SQL["delete_empty_channels"])
delete_channel_notes = Column[UUID](_SQL["delete_channel_notes"])
delete_summaries = Query[ErasedSummariesRow](_SQL["delete_summaries"])
delete_citing_insights = Command(_SQL["delete_citing_insights"])
note_texts = Query[NoteTextRow](_SQL["note_texts"])
delete_insights = Command(_SQL["delete_insights"])
delete_notes = Command(_SQL["delete_notes"])
unname_documents = Command(_SQL["unname_documents"])
dead_letters = Query[RawDeadLetterRow](_SQL["dead_letters"])
delete_dead_letters = Command(_SQL["delete_dead_letters"])
bury = Command(_SQL["bury"])
bury_documents = Command(_SQL["bury_documents"])
buried_digests = Column[UUID](_SQL["buried_digests"])
relabel_turns = Command(_SQL["relabel_turns"])
entity_names = Query[EntityNamesRow](_SQL["entity_names"])
entities_mentioned = Column[UUID](_SQL["entities_mentioned"])
changed_entities = Column[UUID](_SQL["changed_entities"])
forget_chosen_names = Command(_SQL["forget_chosen_names"])
turn_texts = Query[TurnTextRow](_SQL["turn_texts"])
claim_texts = Query[ClaimTextRow](_SQL["claim_texts"])
matching_filter = Query[FilteredItemRow](_SQL["matching_filter"])
