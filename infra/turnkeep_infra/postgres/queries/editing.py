"""The queries in editing.sql, and what each returns."""

from typing import Any, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.rows import EntityRow, FactRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class EntityWithReferenceRow(EntityRow):
    reference: Any


class AssignmentRow(TypedDict):
    id: UUID
    reference: Any


class MergedEntityRow(TypedDict):
    id: UUID
    anchor_id: UUID | None


class ReviewRow(TypedDict):
    id: UUID
    kind: str
    first_id: UUID
    second_id: UUID
    reason: str
    judged: bool


class LinkRow(TypedDict):
    id: UUID
    origin: str
    similarity: float | None


class NumberedIdRow(TypedDict):
    id: UUID
    number: int


class PastMergeRow(TypedDict):
    id: UUID
    into: UUID | None
    into_name: str
    chosen_name: str | None
    reference: Any


_SQL = load_sql(__file__)

entity = Query[EntityWithReferenceRow](_SQL["entity"])
assignments_of = Query[AssignmentRow](_SQL["assignments_of"])
all_assignments = Column[UUID](_SQL["all_assignments"])
drop_entity_verdicts = Command(_SQL["drop_entity_verdicts"])
add_entity_verdicts = Command(_SQL["add_entity_verdicts"])
merges_into = Query[MergedEntityRow](_SQL["merges_into"])
undo_merges = Column[UUID](_SQL["undo_merges"])
choose = Command(_SQL["choose"])
set_type = Command(_SQL["set_type"])
drop_type = Command(_SQL["drop_type"])
assignments_of_type = Column[UUID](_SQL["assignments_of_type"])
set_attribute = Command(_SQL["set_attribute"])
drop_attribute = Command(_SQL["drop_attribute"])
claims_of_attribute = Column[UUID](_SQL["claims_of_attribute"])
fact = Query[FactRow](_SQL["fact"])
add_fact_verdict = Command(_SQL["add_fact_verdict"])
drop_closing_verdicts = Command(_SQL["drop_closing_verdicts"])
label = Command(_SQL["label"])
reviews = Query[ReviewRow](_SQL["reviews"])
mark_judged = Command(_SQL["mark_judged"])
links = Query[LinkRow](_SQL["links"])
set_link = Command(_SQL["set_link"])
fact_ids = Query[NumberedIdRow](_SQL["fact_ids"])
turn_ids = Query[NumberedIdRow](_SQL["turn_ids"])
type_in_use = Column[bool](_SQL["type_in_use"])
merges = Query[PastMergeRow](_SQL["merges"])
