"""The queries in claims.sql, and what each returns."""

from datetime import datetime
from typing import Any, Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class ClaimOfTurnRow(TypedDict):
    id: UUID
    turn_id: UUID
    channel_id: UUID
    span_start: int
    span_end: int
    attribute: str
    body: JsonObject


class MentioningClaimRow(TypedDict):
    id: UUID
    turn_id: UUID


class TouchedSlotRow(TypedDict):
    channel_id: UUID
    owner_id: UUID
    attribute: str
    topic: str
    fact_id: UUID | None


class StretchRow(TypedDict):
    fact_id: UUID | None
    """None for the changed claims themselves."""
    is_reached: bool
    is_long: bool
    claim_ids: list[UUID]


class ClaimInSlotRow(TypedDict):
    slot: int
    member: bool
    id: UUID
    turn_id: UUID
    channel_id: UUID
    fact_id: UUID | None
    body: str
    at: datetime
    position: int
    number: int
    conversation_id: UUID
    trashed: bool
    entities: dict[str, list[Any]]
    """For each assignment that it mentions, a pair: the entity's id, and whether the mention is direct."""


class FactVerdictRow(TypedDict):
    verdict: Literal["ended", "retracted", "compatible"]
    claim_id: UUID
    other_id: UUID | None
    ended_at: datetime | None
    judge: str
    other_fact: UUID | None


class NewClaimRow(TypedDict):
    """What `save` writes."""

    id: UUID
    turn_id: UUID
    body: JsonObject
    span_start: int
    span_end: int
    attribute: str
    topic: str
    terms: list[str]
    ending_terms: list[str] | None
    borrows: list[UUID] | None
    owner_assignment: UUID


_SQL = load_sql(__file__)

of_turns = Query[ClaimOfTurnRow](_SQL["of_turns"])
save = Command(_SQL["save"])
delete = Column[UUID](_SQL["delete"])
drop_mentions = Column[UUID](_SQL["drop_mentions"])
add_mentions = Command(_SQL["add_mentions"])
mentioning = Query[MentioningClaimRow](_SQL["mentioning"])
set_owners = Command(_SQL["set_owners"])
slots_touched = Query[TouchedSlotRow](_SQL["slots_touched"])
crowded_slots = Column[int](_SQL["crowded_slots"])
stretch = Query[StretchRow](_SQL["stretch"])
in_slots = Query[ClaimInSlotRow](_SQL["in_slots"])
verdicts = Query[FactVerdictRow](_SQL["verdicts"])
attach = Command(_SQL["attach"])
promoted_and_contested = Column[UUID](_SQL["promoted_and_contested"])
send_home = Command(_SQL["send_home"])
