"""The trash, and forgetting in bulk."""

from datetime import datetime
from typing import Literal, Self

from pydantic import Field, model_validator

from turnkeep_schemas.base import Name, Reply, Request
from turnkeep_schemas.operations import Receipt

Filter = Literal[
    "superseded_facts", "archived_facts", "uncertain_facts", "turns_without_facts", "archived_conversations"
]


class Item(Reply):
    kind: Literal["turn", "conversation", "fact", "entity", "document", "insight", "summary", "note", "dead_letter"]
    text: str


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

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.about is None) == (self.filter is None):
            raise ValueError("give either `about` or `filter`")
        return self


class Forgotten(Receipt):
    confirmed: bool
    matched: int
    sample: list[Item]
    more: bool
    """A filter takes 2,000 at a time; ask again for the rest."""
