"""All that is known of one entity."""

from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from turnkeep_schemas.base import GLOBAL_CHANNEL, Name, Reply, Request
from turnkeep_schemas.entities import Entity
from turnkeep_schemas.facts import Fact, Status
from turnkeep_schemas.steering import Intention


def _unless_empty(default: Any) -> Any:
    return Field(default, exclude_if=lambda value: not value)


class ProfileQuery(Request):
    name: Name | None = None
    """A name, a part of one, a misspelling, or a role such as "my sister"."""
    entity: UUID | None = None
    channel: Name = GLOBAL_CHANNEL
    """Seen together with `_global`; `*` sees every channel."""
    limit: int = Field(100, ge=1, le=1000)
    """Of facts, weightiest first."""

    @model_validator(mode="after")
    def _named_once(self) -> Self:
        if (self.name is None) == (self.entity is None):
            raise ValueError("give either `name` or `entity`")
        return self


class Match(Reply):
    id: UUID
    name: str
    type: str
    score: float


class Line(Reply):
    id: UUID
    text: str


class Moment(Line):
    at: datetime
    precision: str | None
    ended_at: datetime | None
    status: Status


class Detail(Reply):
    value: str
    fact: UUID


class Relation(Reply):
    relation: str
    entity: UUID
    name: str
    outgoing: bool
    """This entity is the subject."""
    fact: UUID


class Profile(Reply):
    """A part with nothing in it is left out."""

    entity: Entity
    facts: list[Fact]
    other_matches: list[Match] = _unless_empty([])
    summary: str | None = _unless_empty(None)
    reading: str | None = _unless_empty(None)
    """What a caller makes of it, in their own words."""
    phones: list[Detail] = _unless_empty([])
    emails: list[Detail] = _unless_empty([])
    links: list[Detail] = _unless_empty([])
    amounts: list[Detail] = _unless_empty([])
    relations: list[Relation] = _unless_empty([])
    timeline: list[Moment] = _unless_empty([])
    """Facts with a date of their own, and those that have ended; oldest first."""
    facts_by_kind: dict[str, list[Line]] = _unless_empty({})
    open_tasks: list[Intention] = _unless_empty([])
    counts: dict[str, int] = {}


class DossierLine(Reply):
    text: str
    facts: list[UUID]


class DossierSection(Reply):
    title: str
    lines: list[DossierLine]


class Dossier(Reply):
    entity: UUID
    name: str
    relationship: str
    """What it is to the user: `self`, `family`, `friend`, `colleague`, `provider`, `pet`, or else its type."""
    sections: list[DossierSection]
    """Money, dates and promises first."""
    author: Literal["rules", "llm"]
    written_at: datetime
