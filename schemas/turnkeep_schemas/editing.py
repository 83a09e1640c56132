"""Steering memory by hand: entities, facts, links, the review queue and a user's own vocabulary."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from turnkeep_schemas.base import Name, Paging, Reply, Request, Sentence, Share, Time
from turnkeep_schemas.claims import BaseType, Precision, Tense
from turnkeep_schemas.entities import Entity
from turnkeep_schemas.facts import Fact, Privacy
from turnkeep_schemas.turns import Turn

ReviewKind = Literal["dispute", "merge", "outdated"]
Decision = Literal["keep_old", "keep_new", "keep_both", "merge", "separate"]


class EntityEdit(Request):
    name: Name | None = None
    """The old name stays as an alias."""
    type: Name | None = None


class Merge(Request):
    into: UUID
    """The entity whose id is kept."""


class Unmerge(Request):
    name: Name | None = None
    """The alias or role to split off. Default: the entity in the route if it was merged away, else its latest merge."""
    fact: UUID | None = None
    """In place of `name`, where both sides have one name: a fact that is about the other one."""


class Merged(Reply):
    entity: UUID
    into: UUID


class Review(Reply):
    id: UUID
    kind: ReviewKind
    reason: str
    facts: list[Fact] = []
    """Unless it is a merge: the old one, then the new one."""
    entities: list[Entity] = []
    """For a merge: the one that would be kept, then the other."""


class ReviewQuery(Paging):
    kind: ReviewKind | None = None
    """Default: disputes and merges. `outdated` lists the facts that a later one probably outdates."""


class Settlement(Request):
    decision: Decision


class Scan(Reply):
    dry_run: bool
    merged: list[Merged]
    suggestions: list[Review]


class Retirement(Request):
    superseded_by: UUID | None = None
    """The fact that takes its place, if one does."""
    ended_at: Time | None = None
    """Default: when that fact began, else now."""
    retracted: bool = False
    """It was never true."""


class FactEdit(Request):
    text: Sentence | None = None
    """What it should have said. A new fact with this text supersedes it."""
    kind: Name | None = None
    domain: Name | None = None
    tags: list[Name] | None = Field(None, max_length=50)
    files: list[Sentence] | None = Field(None, max_length=50)
    importance: Share | None = None
    confidence: Share | None = None
    privacy: Privacy | None = None
    """`public` lets it into public summaries; `private` keeps it out of them and out of `_global`. Null undoes that."""
    pinned: bool | None = None
    """A pinned fact does not fade."""
    archived: bool | None = None
    weight: Share | Literal["boost", "decay"] | None = None
    """A new weight; `boost` adds 0.25 to the present one, and `decay` halves it."""


class Link(Reply):
    fact: Fact
    origin: Literal["nearest", "manual"]
    similarity: float | None


class Linked(Reply):
    linked: int


class EntityType(Request):
    base_type: BaseType


class Attribute(Request):
    single: bool
    """True: a new value replaces the old. False: values add up, whatever the built-in rules say."""


class Declared(Reply):
    entity_types: dict[str, str]
    attributes: dict[str, bool]


class ExplainRequest(Request):
    text: Sentence
    at: Time | None = None
    speaker: Name | None = None
    context: list[Turn] = Field(default_factory=list, max_length=20)
    """The turns before it, oldest first."""
    llm: bool = True
    """Use the LLM, if one is set."""


class ExplainedEntity(Reply):
    name: str
    type: str


class ExplainedClaim(Reply):
    text: str
    start: int
    end: int
    subject: str
    relation: str
    object: str
    entities: list[ExplainedEntity]
    attribute: str
    holds: str
    """What a second value would do; see docs/understanding.md."""
    ends: list[str]
    """Earlier facts about these would end."""
    cue: str | None
    kind: str
    domain: str
    tense: Tense
    negated: bool
    importance: float
    confidence: float
    public: bool
    occurred_at: datetime | None
    precision: Precision | None
    reason: str


class Skipped(Reply):
    text: str
    reason: str


class Explanation(Reply):
    extractor: Literal["local", "llm"]
    claims: list[ExplainedClaim]
    skipped: list[Skipped]


class PastMerge(Reply):
    id: UUID
    """The entity that was merged away. Un-merge it to get it back."""
    name: str
    into: UUID
    into_name: str
