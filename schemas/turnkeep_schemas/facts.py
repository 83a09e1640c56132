"""Facts as callers see and change them."""

from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Paging, Reply, Request, Sentence, Share, Time
from turnkeep_schemas.claims import Precision, Reference, Tense
from turnkeep_schemas.metadata import Metadata, MetadataInQuery
from turnkeep_schemas.turns import Accepted

Status = Literal["current", "superseded", "disputed", "archived", "trashed"]
Validity = Literal["holds", "ended", "retracted", "disputed"]
JudgeVerdict = Literal["outdated", "maybe_outdated", "stands"]
Privacy = Literal["public", "private"]

MANUAL_CONVERSATION = "_manual"


class InDocument(Reply):
    id: UUID
    name: str
    page: int | None = None


class Source(Reply):
    """Where a fact was said: `content[start:end]` of a turn, counted in Unicode code points."""

    turn: str
    start: int
    end: int
    document: InDocument | None = Field(None, exclude_if=lambda document: not document)
    """Only if the turn is a section of one."""


class Fact(Reply):
    id: UUID
    text: str
    kind: str
    domain: str
    subject: str
    subject_id: UUID
    relation: str
    object: str
    object_id: UUID | None
    attribute: str
    """The attribute of its slot."""
    speaker: str | None
    """Who "I" is in the text; null for the user."""
    channel: str
    status: Status
    validity: Validity
    """Tells a fact that `ended` from one that was `retracted` as never true."""
    tense: Tense
    negated: bool
    confidence: float
    importance: float
    weight: float
    pinned: bool
    privacy: Privacy | None
    """Set by hand; null leaves it to the rules."""
    tags: list[str]
    files: list[str]
    occurred_at: datetime
    precision: Precision | None
    """How exact `occurred_at` is; null when the words name no time and it is the turn's `at`."""
    ended_at: datetime | None
    learned_at: datetime
    retired_at: datetime | None
    superseded_by: UUID | None
    maybe_superseded_by: UUID | None = None
    """A later fact that probably outdates this one, which stays current until someone confirms that."""
    recall_count: int
    sources: list[Source]
    metadata: dict[str, Any] = {}
    """That of its turns. Where they differ, the latest one's."""
    expires_at: datetime | None = None
    """When the last of its turns expires."""


class FactQuery(Paging):
    status: Status | Literal["all"] | None = None
    """Default: current and disputed."""
    channel: Name | None = None
    entity: UUID | None = None
    """Only facts that mention this entity."""
    turn: Name | None = None
    kind: Name | None = None
    domain: Name | None = None
    tag: Name | None = None
    metadata: MetadataInQuery = None
    min_confidence: Share = 0
    newest_first: bool = False


class NamedEntity(Request):
    """By name and type, to be resolved like any mention; or by the id of an entity that exists."""

    name: Name | None = None
    type: Name = "thing"
    id: UUID | None = None

    @model_validator(mode="after")
    def _named_once(self) -> Self:
        if (self.name is None) == (self.id is None):
            raise ValueError("needs either a name or an id")
        return self


class FactDetails(Request):
    """What a caller can say about a fact beside its text. What is left out is read from the text."""

    relation: Name | None = None
    """With two entities, an edge from the first to the second."""
    attribute: Name | None = None
    """The slot it fills, for an attribute of your own."""
    replaces: bool = False
    """With `attribute`: it holds one value, so this ends the one before."""
    supersedes: UUID | None = None
    """The id of a fact that this one replaces."""
    kind: Name | None = None
    domain: Name | None = None
    tags: list[Name] = Field(default_factory=list, max_length=50)
    files: list[Sentence] = Field(default_factory=list, max_length=50)
    """Paths or URLs. They are kept as text and never opened."""
    importance: Share | None = None
    confidence: Share | None = None
    occurred_at: Time | None = None


class StoredDetails(FactDetails):
    """The details as they are kept with the turn."""

    references: list[Reference] = Field(default_factory=list)
    subject_given: bool = True
    """The first reference is the subject."""


class NewFact(FactDetails):
    text: Sentence
    entities: list[NamedEntity] = Field(default_factory=list, max_length=50)
    """The first is the subject."""
    id: Name | None = None
    """The id of the turn made from it. Give one to make a retry harmless."""
    channel: ChannelName = GLOBAL_CHANNEL
    conversation: Name = MANUAL_CONVERSATION
    speaker: Name | None = None
    at: Time | None = None
    metadata: Metadata = Field(default_factory=dict)
    agent_id: Name | None = None
    """Kept in `metadata`, under this name."""
    run_id: Name | None = None
    """Kept in `metadata`, under this name."""
    expires_at: Time | None = None
    """From then on it is in the trash, unless it was also said in a turn that has not expired."""


class Remembered(Accepted):
    fact: Fact | None = None
    """The fact, once it is consolidated; use `wait`."""
    superseded: list[Fact] = []
    """With `wait`: the facts that it has replaced."""
    maybe_superseded: list[Fact] = []
    """With `wait`: the facts that it probably outdates."""
