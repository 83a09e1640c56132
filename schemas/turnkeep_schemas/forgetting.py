"""The trash, and forgetting in bulk."""

from datetime import datetime
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from turnkeep_schemas.base import Name, Reply, Request
from turnkeep_schemas.operations import Receipt

MOST_AT_ONCE = 2000

Filter = Literal[
    "superseded_facts", "archived_facts", "uncertain_facts", "turns_without_facts", "archived_conversations"
]


class Item(Reply):
    kind: Literal["turn", "conversation", "fact", "entity", "document", "insight", "summary", "note", "dead_letter"]
    text: str


class MatchedItem(Item):
    # So that a caller can still build a `Forgotten` from plain items.
    model_config = ConfigDict(from_attributes=True)

    id: str = ""
    """Give it in `leave_out` to keep this item."""


class Trashed(Item):
    id: str
    trashed_at: datetime
    erased_after: datetime


class ForgetRequest(Request):
    about: Name | None = None
    """A name, a word or a phrase."""
    filter: Filter | None = None
    older_than_days: float = Field(0, ge=0, le=36_500)
    """With a filter: only what was stored at least this long ago."""
    permanent: bool = False
    confirm: bool = False
    """Without it, nothing is changed: the reply shows what would be."""
    leave_out: list[Name] = Field([], max_length=MOST_AT_ONCE)
    """Ids from the preview, of items that are to stay."""
    with_namesakes: bool = False
    """With `about`: also take the people who only share that name."""
    sample_size: int = Field(10, ge=0, le=MOST_AT_ONCE)
    """How many of the matches to list."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.about is None) == (self.filter is None):
            raise ValueError("give either `about` or `filter`")
        return self


class Forgotten(Receipt):
    confirmed: bool
    matched: int
    sample: list[MatchedItem]
    left_out: list[MatchedItem] = []
    """The items in `leave_out`, and the people who only share the name."""
    warnings: list[str] = []
    """For a person to read: that nothing matches, or that the name fits more than one entity."""
    more: bool
    """A filter takes 2,000 at a time; ask again for the rest."""
