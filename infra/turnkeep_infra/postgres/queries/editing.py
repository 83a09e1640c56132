"""The queries in editing.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.rows import EntityRow, FactRow
from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.editing import ReviewKind


class EntityWithReferenceRow(EntityRow):
    reference: JsonObject | None


class EntityReferenceRow(TypedDict):
    id: UUID
    reference: JsonObject


class MergedEntityRow(TypedDict):
    id: UUID
    anchor_id: UUID


class NamedSupersessionRow(TypedDict):
    ended_claim: UUID
    new_claim: UUID
    at: datetime


class AnchorRow(TypedDict):
    anchor_id: UUID
    chosen_name: str | None


class ReviewRow(TypedDict):
    id: UUID
    kind: ReviewKind
    first_id: UUID
    second_id: UUID
    reason: str
    judged: bool


class LinkedFactRow(TypedDict):
    id: UUID
    origin: Literal["nearest", "manual"]
    similarity: float | None


class NumberedIdRow(TypedDict):
    id: UUID
    number: int


class PastMergeRow(TypedDict):
    id: UUID
    into: UUID
    into_name: str
    chosen_name: str | None
    reference: JsonObject


_SQL = load_sql(__file__)

entity_with_reference = Query[EntityWithReferenceRow](_SQL["entity_with_reference"])
assignments_of = Query[EntityReferenceRow](_SQL["assignments_of"])
all_assignments = Column[UUID](_SQL["all_assignments"])
drop_entity_verdicts = Command(_SQL["drop_entity_verdicts"])
add_entity_verdicts = Command(_SQL["add_entity_verdicts"])
merges_into = Query[MergedEntityRow](_SQL["merges_into"])
swap_anchors = Query[AnchorRow](_SQL["swap_anchors"])
mentioned_by_fact = Column[UUID](_SQL["mentioned_by_fact"])
drop_verdicts_across_owners = Column[UUID](_SQL["drop_verdicts_across_owners"])
set_chosen_name_and_type = Command(_SQL["set_chosen_name_and_type"])
set_type = Command(_SQL["set_type"])
drop_type = Command(_SQL["drop_type"])
assignments_of_type = Column[UUID](_SQL["assignments_of_type"])
set_attribute = Command(_SQL["set_attribute"])
drop_attribute = Command(_SQL["drop_attribute"])
claims_of_attribute = Column[UUID](_SQL["claims_of_attribute"])
stored_fact = Query[FactRow](_SQL["stored_fact"])
add_fact_verdict = Command(_SQL["add_fact_verdict"])
named_supersessions = Query[NamedSupersessionRow](_SQL["named_supersessions"])
drop_closing_verdicts = Command(_SQL["drop_closing_verdicts"])
label_fact = Command(_SQL["label_fact"])
reviews = Query[ReviewRow](_SQL["reviews"])
mark_judged = Command(_SQL["mark_judged"])
links = Query[LinkedFactRow](_SQL["links"])
set_link = Command(_SQL["set_link"])
fact_ids = Query[NumberedIdRow](_SQL["fact_ids"])
turn_ids = Query[NumberedIdRow](_SQL["turn_ids"])
type_in_use = Column[bool](_SQL["type_in_use"])
merges = Query[PastMergeRow](_SQL["merges"])
