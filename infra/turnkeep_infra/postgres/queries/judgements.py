"""The queries in judgements.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql
from turnkeep_schemas.facts import JudgeVerdict


class PairRow(TypedDict):
    later_id: UUID
    earlier_id: UUID


class NearPairRow(PairRow):
    similarity: float


class StoredPairRow(PairRow):
    verdict: JudgeVerdict | None
    model: str | None
    has_vectors: bool


class DuePairRow(NearPairRow):
    ticket: int
    earlier: str
    later: str
    earlier_at: datetime
    same_speaker: bool


class JudgementRow(PairRow):
    verdict: JudgeVerdict
    reason: str | None
    score: float | None
    model: str | None
    later: str
    later_fact: UUID | None
    later_claims: list[UUID]
    turn_id: UUID
    conversation_id: UUID
    at: datetime
    position: int
    number: int


_SQL = load_sql(__file__)

leave_lanes = Command(_SQL["leave_lanes"])
enter_lanes = Command(_SQL["enter_lanes"])
nearest_earlier = Query[NearPairRow](_SQL["nearest_earlier"])
followers = Column[UUID](_SQL["followers"])
of_later = Query[StoredPairRow](_SQL["of_later"])
add = Command(_SQL["add"])
drop = Command(_SQL["drop"])
drop_of_claims = Column[UUID](_SQL["drop_of_claims"])
due = Query[DuePairRow](_SQL["due"])
finish = Column[UUID](_SQL["finish"])
drop_first = Column[UUID](_SQL["drop_first"])
against = Query[JudgementRow](_SQL["against"])
earlier_claims = Column[UUID](_SQL["earlier_claims"])
entities_in_doubt = Column[UUID](_SQL["entities_in_doubt"])
