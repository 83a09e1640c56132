"""The queries in embeddings.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class UnembeddedRow(TypedDict):
    kind: str
    id: UUID
    turn_id: UUID | None
    speaker: str | None
    text: str


class UserBehindRow(TypedDict):
    user_id: UUID
    count: int


_SQL = load_sql(__file__)

missing = Query[UnembeddedRow](_SQL["missing"])
behind = Query[UserBehindRow](_SQL["behind"])
unchanged = Column[UUID](_SQL["unchanged"])
set_insights = Command(_SQL["set_insights"])
announce = Command(_SQL["announce"])
drop_other_models = Command(_SQL["drop_other_models"])
wanted = Command(_SQL["wanted"])
caught_up = Command(_SQL["caught_up"])
