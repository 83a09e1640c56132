"""An entity's summaries and its history."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Paging, Reply, Request, Sentence
from turnkeep_schemas.facts import Fact

Audience = Literal["private", "public"]


class Summary(Reply):
    audience: Audience
    channel: str
    text: str
    cites: list[UUID]
    """The facts that it was written from."""
    author: Literal["rules", "llm", "caller"]
    written_at: datetime
    pinned_until: datetime | None = None


class Pin(Request):
    text: Sentence | None = None
    """Default: the present wording."""
    channel: ChannelName = GLOBAL_CHANNEL


class Timeline(Reply):
    facts: list[Fact]
    """Of every status but trashed, by when they occurred."""
    revisions: list[Summary]
    """Oldest first."""


class PublicEntity(Reply):
    id: UUID
    name: str
    type: str
    public_summary: str


class PublicQuery(Paging):
    channel: ChannelName = GLOBAL_CHANNEL
