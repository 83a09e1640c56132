"""The queries in trash.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Query, load_sql


class TrashedItemRow(TypedDict):
    kind: Literal["conversation", "document", "turn", "entity", "fact"]
    key: UUID
    id: str
    text: str
    trashed_at: datetime
    erased_after: datetime


class TrashedMentionRow(TypedDict):
    fact_id: UUID
    entity_id: UUID
    trashed_at: datetime
    was_said_before: bool
    """All of the fact's turns were accepted before the entity went to the trash."""
    went_with_turns: bool


_SQL = load_sql(__file__)

move_turns = Column[UUID](_SQL["move_turns"])
move_conversations = Column[UUID](_SQL["move_conversations"])
move_facts = Column[UUID](_SQL["move_facts"])
move_entities = Column[UUID](_SQL["move_entities"])
affected_claims = Column[UUID](_SQL["affected_claims"])
facts_of_entities = Column[UUID](_SQL["facts_of_entities"])
page = Query[TrashedItemRow](_SQL["page"])
sources_of_facts = Column[UUID](_SQL["sources_of_facts"])
mentions_of_trashed = Query[TrashedMentionRow](_SQL["mentions_of_trashed"])
last_trashed_at = Column[datetime | None](_SQL["last_trashed_at"])
