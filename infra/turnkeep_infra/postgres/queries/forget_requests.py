"""The queries in forget_requests.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Query, load_sql
from turnkeep_schemas.turns import Role


class ChatTurnRow(TypedDict):
    id: UUID
    role: Role
    content: str


class FreshTurnRow(ChatTurnRow):
    last_id: UUID | None
    last_content: str | None
    last_is_trashed: bool


class SaidBeforeRow(TypedDict):
    id: UUID
    text: str
    attribute: str
    topic: str
    has_ended: bool
    is_own: bool
    """Its slot belongs to the speaker who asks."""
    names: list[str]
    """Of the entities that it mentions."""
    roles: list[str]
    """What its subject is to the speaker who asks: "sister"."""


_SQL = load_sql(__file__)

fresh_turns = Query[FreshTurnRow](_SQL["fresh_turns"])
turns_between = Query[ChatTurnRow](_SQL["turns_between"])
said_before = Query[SaidBeforeRow](_SQL["said_before"])
