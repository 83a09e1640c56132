"""The question put to memory, and its answer."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import ConfigDict, Field

from turnkeep_schemas.base import GLOBAL_CHANNEL, Name, Reply, Sentence, Share, Time
from turnkeep_schemas.claims import Tense
from turnkeep_schemas.facts import InDocument, Source
from turnkeep_schemas.metadata import Sources

Kind = Literal["fact", "turn", "entity", "document", "strategy", "insight", "scratch"]
Technique = Literal["keywords", "vectors", "surroundings", "graph", "rewrite", "filters", "hyde", "rerank"]
Fusion = Literal["scores", "ranks"]
QuestionClass = Literal["entity", "temporal", "event", "general", "none"]


class RecallRequest(Sources):
    query: Sentence
    k: int = Field(10, ge=1, le=200)
    kinds: list[Kind] | None = Field(None, min_length=1)
    channel: Name = GLOBAL_CHANNEL
    """Searched together with `_global`; `*` searches every channel."""
    conversation: Name | None = None
    """The live conversation, whose working memory is searched too."""
    as_of: Time | None = None
    """What was true then. Leaves out later turns and today's summaries."""
    known_at: Time | None = None
    """What the system knew then."""
    when_from: Time | None = None
    when_to: Time | None = None
    learned_from: Time | None = None
    learned_to: Time | None = None
    max_tokens: int | None = Field(None, ge=1, le=1_000_000)
    """The most that `context` may take."""
    min_relevance: Share | None = None
    """Leave out items whose `relevance` is lower. Default: the setting `recall_min_relevance`."""
    archived: bool = False
    """Also search facts that have faded."""
    reinforce: bool = True
    explain: bool = False
    techniques: dict[Technique, bool] = {}
    """Techniques to switch on or off for this recall. The others are as in the settings."""
    fusion: Fusion | None = None
    hops: int | None = Field(None, ge=1, le=2)


class LinkedFact(Reply):
    id: UUID
    text: str


class RecallItem(Reply):
    kind: Kind
    id: str
    text: str
    score: float
    relevance: float = 1.0
    """From 0 to 1: how likely it bears on the question. Unlike `score`, it means the same in every recall."""
    turns: list[str]
    metadata: dict[str, Any] = {}
    """A turn's own, or that of a fact's turns."""
    user: str | None = None
    """Whose memory it is from, if it is one of `other_users`."""
    subject: str | None = None
    speaker: str | None = None
    channel: str | None = None
    status: str | None = None
    """A fact's status. On a turn, `superseded` says that a fact of it no longer holds."""
    at: datetime | None = None
    """When a turn was said, or when a fact occurred."""
    said_at: datetime | None = None
    """When a turn or a fact was said."""
    tense: Tense | None = None
    precision: str | None = None
    ended_at: datetime | None = None
    maybe_superseded_by: str | None = None
    """The id of an item further up that probably outdates this one."""
    sources: list[Source] = []
    """Where in its turns a fact was said."""
    document: InDocument | None = None
    """The document that a section, or a fact, is from."""
    linked: list[LinkedFact] = []
    """Standing facts that are linked to a fact."""
    signals: dict[str, float] | None = None
    """With `explain`: the parts that add up to the score."""


class Reading(Reply):
    """What was made of the question."""

    statement: str
    """What was searched for by meaning."""
    entities: list[str]
    speakers: list[str]
    when_from: datetime | None
    when_to: datetime | None
    tense: Tense
    types: list[str]
    domains: list[str]
    channel: str
    techniques: list[Technique]


class Recalled(Reply):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    question_class: QuestionClass = Field(alias="class")
    items: list[RecallItem]
    context: str
    """A block ready for a prompt."""
    degraded: list[str]
    """The parts that were away, and that this answer does without."""
    reading: Reading | None = None
    """With `explain`."""


class Reembedded(Reply):
    embedded: int
    left: int
