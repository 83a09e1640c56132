"""What has happened to facts: the feed of a user's changes, and one fact's history."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from turnkeep_schemas.base import Name, Paging, Reply
from turnkeep_schemas.facts import Fact

Event = Literal["added", "revised", "superseded", "disputed", "reinstated", "merged", "trashed", "restored", "erased"]


class ChangeQuery(Paging):
    channel: Name | None = None
    """Only changes to facts that were in this channel at the time."""


class FactChange(Reply):
    event: Event
    at: datetime
    fact_id: UUID
    fact: Fact | None
    """As it is now. Null once it is erased, or merged into a fact that says the same."""


class FactChanges(Reply):
    items: list[FactChange]
    next: str | None
    """Pass as `cursor` for the next page; null on the last one."""
    cursor: str
    """Pass as `cursor` later on, for all that has happened since these items."""
