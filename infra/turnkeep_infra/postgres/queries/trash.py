"""The queries in trash.sql, and what each returns."""

from datetime import datetime
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Command, Query, load_sql


class TrashedRow(TypedDict):
    kind: str
    key: UUID
    id: str
    text: str
    trashed_at: datetime
    erased_after: datetime


_SQL = load_sql(__file__)

turns = Column[UUID](_SQL["turns"])
conversations = Column[UUID](_SQL["conversations"])
facts = Column[UUID](_SQL["facts"])
entities = Column[UUID](_SQL["entities"])
claims = Column[UUID](_SQL["claims"])
facts_of_entities = Column[UUID](_SQL["facts_of_entities"])
page = Query[TrashedRow](_SQL["page"])
entities_of_facts = Column[UUID](_SQL["entities_of_facts"])
release_pins = Command(_SQL["release_pins"])
left_behind = Column[datetime](_SQL["left_behind"])
