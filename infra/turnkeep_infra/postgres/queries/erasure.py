"""The queries in erasure.sql, and what each returns."""

from typing import Any, TypedDict
from uuid import UUID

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


class ErasedClaimRow(TypedDict):
    id: UUID
    turn_id: UUID
    fact_id: UUID | None
    span_start: int
    span_end: int
    text: str
    object: str


class BorrowerRow(TypedDict):
    id: UUID
    turn_id: UUID
    fact_id: UUID | None
    borrows: list[UUID] | None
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
    kind: str
    key: str
    text: str
    name: str


class RawLetterRow(TypedDict):
    id: UUID
    turn_id: UUID | None
    raw: bytes | None


class BuriedRow(TypedDict):
    turn_id: UUID


class EntityNamesRow(TypedDict):
    id: UUID
    name: str
    aliases: list[str]
    is_user: bool


class TurnTextRow(TypedDict):
    id: UUID
    number: int
    name: str
    content: str
    speaker: str | None
    metadata: Any
    tools: Any
    fact_details: Any


class ClaimTextRow(TypedDict):
    fact_id: UUID | None
    text: str
    labels: Any


class FilteredItemRow(TypedDict):
    kind: str
    id: UUID
    text: str


_SQL = load_sql(__file__)

user = Query[ErasedCountsRow](_SQL["user"])
user_containers = Query[ErasedContainersRow](_SQL["user_containers"])
claims = Query[ErasedClaimRow](_SQL["claims"])
borrowers = Query[BorrowerRow](_SQL["borrowers"])
waiting_borrowers = Column[UUID](_SQL["waiting_borrowers"])
contents = Query[TurnContentRow](_SQL["contents"])
blank = Command(_SQL["blank"])
stamped_by = Column[UUID](_SQL["stamped_by"])
turns = Query[ErasedTurnRow](_SQL["turns"])
empty_conversations = Column[UUID](_SQL["empty_conversations"])
empty_channels = Command(_SQL["empty_channels"])
channel_notes = Column[UUID](_SQL["channel_notes"])
summaries = Query[ErasedSummariesRow](_SQL["summaries"])
insights = Command(_SQL["insights"])
notes = Query[NoteTextRow](_SQL["notes"])
delete_insights = Command(_SQL["delete_insights"])
delete_notes = Command(_SQL["delete_notes"])
unname_documents = Command(_SQL["unname_documents"])
dead_letters = Query[RawLetterRow](_SQL["dead_letters"])
delete_dead_letters = Command(_SQL["delete_dead_letters"])
bury = Command(_SQL["bury"])
bury_documents = Command(_SQL["bury_documents"])
buried = Query[BuriedRow](_SQL["buried"])
relabel = Command(_SQL["relabel"])
entity_names = Query[EntityNamesRow](_SQL["entity_names"])
changed_entities = Column[UUID](_SQL["changed_entities"])
forget_chosen_names = Command(_SQL["forget_chosen_names"])
turn_texts = Query[TurnTextRow](_SQL["turn_texts"])
claim_texts = Query[ClaimTextRow](_SQL["claim_texts"])
filtered = Query[FilteredItemRow](_SQL["filtered"])
