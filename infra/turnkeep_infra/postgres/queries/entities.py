"""The queries in entities.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.rows import EntityRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class AssignmentRow(TypedDict):
    id: UUID
    reference: JsonObject
    entity_id: UUID | None


class WordingRow(TypedDict):
    id: UUID
    reference: JsonObject
    chosen_name: str | None


class EntityVerdictRow(TypedDict):
    kept_id: UUID
    other_id: UUID
    same: bool


class ListedEntityRow(TypedDict):
    id: UUID
    number: int
    name: str
    type: str
    base_type: str
    aliases: list[str]
    roles: list[str]
    is_user: bool
    created_at: datetime
    trashed_at: datetime | None
    summary: str | None
    public_summary: str | None


class PartlySeenEntityRow(TypedDict):
    id: UUID
    name: str
    type: str
    base_type: str
    aliases: list[str]
    has_chosen_name: bool
    has_chosen_type: bool
    user_name: str
    seen: list[JsonObject]
    """The references to it that the view has. Empty if the view does not know it at all."""


class NewEntityRow(TypedDict):
    """What `save` writes."""

    id: UUID
    anchor_id: UUID
    merged_into: None
    turn_id: UUID | None
    name: str
    type: str
    base_type: str
    aliases: list[str]
    roles: list[str]
    is_user: bool


class MovedAssignmentRow(TypedDict):
    """What `assign` writes."""

    id: UUID
    entity_id: UUID
    reason: str


class NewSuggestionRow(TypedDict):
    """What `set_suggestions` writes."""

    id: UUID
    first_id: UUID
    second_id: UUID
    reason: str


_SQL = load_sql(__file__)

add_assignments = Column[UUID](_SQL["add_assignments"])
add_keys = Command(_SQL["add_keys"])
drop_outdated_keys = Command(_SQL["drop_outdated_keys"])
every_wording = Query[WordingRow](_SQL["every_wording"])
neighbours = Column[UUID](_SQL["neighbours"])
unmentioned = Column[UUID](_SQL["unmentioned"])
delete_assignments = Column[UUID | None](_SQL["delete_assignments"])
assignments = Query[AssignmentRow](_SQL["assignments"])
verdicts = Query[EntityVerdictRow](_SQL["verdicts"])
parted_assignments = Query[AssignmentRow](_SQL["parted_assignments"])
copy_partings = Command(_SQL["copy_partings"])
to_resolve = Query[EntityRow](_SQL["to_resolve"])
save = Command(_SQL["save"])
absorb = Command(_SQL["absorb"])
delete = Command(_SQL["delete"])
assign = Command(_SQL["assign"])
set_suggestions = Command(_SQL["set_suggestions"])
page = Query[ListedEntityRow](_SQL["page"])
partly_seen = Query[PartlySeenEntityRow](_SQL["partly_seen"])
successor = Column[UUID](_SQL["successor"])
