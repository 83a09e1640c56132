"""The queries in intentions.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.statements import Column, Query, load_sql
from turnkeep_schemas.claims import Precision, Tense
from turnkeep_schemas.facts import Validity


class SaidFactRow(TypedDict):
    id: UUID
    number: int
    text: str
    kind: str
    tense: Tense
    negated: bool
    relation: str
    precision: Precision | None
    occurred_at: datetime
    labels: JsonObject
    validity: Validity
    reason: str | None
    superseded_by: UUID | None
    entity_ids: list[UUID]
    archived: bool
    channel: str
    about_the_user: bool
    speaker: str | None
    utc_offset: int
    about_its_speaker: bool | None
    first_said_at: datetime
    said_at: datetime
    accepted_at: datetime


_SQL = load_sql(__file__)

facts_as_said = Query[SaidFactRow](_SQL["facts_as_said"])
fact_of_turn = Column[UUID](_SQL["fact_of_turn"])
