"""Entities as callers see and change them."""

from datetime import datetime
from uuid import UUID

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Paging, Reply


class Entity(Reply):
    id: UUID
    name: str
    type: str
    base_type: str
    """The built-in type that a type of your own stands under; else the same as `type`."""
    aliases: list[str]
    roles: list[str]
    """What it is to someone: "sister", "dentist"."""
    is_user: bool
    summary: str | None
    public_summary: str | None
    created_at: datetime
    trashed_at: datetime | None


class EntityQuery(Paging):
    channel: ChannelName = GLOBAL_CHANNEL
    """Only what this channel's view knows. If none is named: all entities, with the summaries of `_global`."""
    type: Name | None = None
    trashed: bool = False
