"""Conversations and channels."""

from datetime import datetime

from turnkeep_schemas.base import Paging, Reply, Request


class ChannelEdit(Request):
    promotes: bool
    """Whether its facts may move to `_global`."""


class Channel(Reply):
    name: str
    promotes: bool
    turns: int
    facts: int


class ConversationEdit(Request):
    memory: bool
    """With false, nothing of it is stored and nothing is recalled into it. Locked from its first turn on."""


class Conversation(Reply):
    id: str
    memory: bool
    turns: int
    first_at: datetime | None
    last_at: datetime | None
    archived_at: datetime | None


class ConversationQuery(Paging):
    archived: bool | None = None
    """Default: both."""
