"""Conversations and channels."""

from datetime import datetime
from typing import Literal

from turnkeep_schemas.base import Name, Paging, Reply, Request

MCP_CONVERSATION = "_mcp"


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
    summary: str | None = None
    """How it began, what was learned and where it stopped, in about 60 words. Null if there is nothing to quote."""


class ConversationView(Request):
    channel: Name | None = None
    """Only the turns of this channel and of `_global` count; `*` sees every channel. Without it every turn is
    counted, but a summary quotes `_global` alone."""


class ConversationQuery(ConversationView, Paging):
    archived: bool | None = None
    """Default: both."""
    order: Literal["any", "newest"] = "any"
    """`newest` sorts by the last turn, latest first. `any` is a fixed order that new turns do not change."""
