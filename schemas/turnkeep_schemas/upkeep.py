"""What the scheduled passes learn and act on: strategies, insights, feedback, channels and conversations."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Paging, Reply, Request, Sentence, Time
from turnkeep_schemas.turns import Outcome

OUTCOMES_CONVERSATION = "_outcomes"

Sentiment = Literal["positive", "neutral", "negative"]


class NewOutcome(Request):
    outcome: Outcome
    task: Sentence | None = None
    """With `tools`, a whole episode. Without both, the outcome of the latest tool calls in `conversation`."""
    tools: list[Name] = Field(default_factory=list, max_length=1000)
    conversation: Name = OUTCOMES_CONVERSATION
    channel: ChannelName | None = None
    """Default: the conversation's, else `_global`."""
    id: Name | None = None
    at: Time | None = None


class Strategy(Reply):
    id: UUID
    task: str
    """The first request of this kind."""
    tools: list[str]
    successes: int
    failures: int
    success_rate: float
    channel: str
    last_at: datetime
    turns: list[str]


class NewInsight(Request):
    text: Sentence
    facts: list[UUID] = Field(default_factory=list, max_length=200)
    channel: ChannelName = GLOBAL_CHANNEL


class InsightEdit(Request):
    seen: bool


class Insight(Reply):
    id: UUID
    text: str
    origin: Literal["pattern", "caller"]
    facts: list[UUID]
    channel: str
    created_at: datetime
    seen_at: datetime | None


class InsightQuery(Paging):
    seen: bool | None = None
    query: Sentence | None = None
    """Search them, best first, in place of listing them."""


class Correction(Request):
    fact: UUID
    """It is retracted."""
    text: Sentence | None = None
    """What is true instead."""


class NewFeedback(Request):
    sentiment: Sentiment = "neutral"
    used: list[UUID] = Field(default_factory=list, max_length=500)
    expanded: list[UUID] = Field(default_factory=list, max_length=500)
    corrections: list[Correction] = Field(default_factory=list, max_length=50)
    suggested_facts: list[Sentence] = Field(default_factory=list, max_length=50)
    channel: ChannelName | None = None
    """For the suggested facts. Default: that of the conversation's latest turn."""


class Feedback(Reply):
    sentiment: Sentiment
    used: list[UUID]
    expanded: list[UUID]
    corrected: list[UUID]
    suggested: int
    created_at: datetime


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


class ConversationQuery(Paging):
    archived: bool | None = None
    """Default: both."""


class GraphHealth(Reply):
    hour: datetime
    users: int
    orphans: int
    """Nodes with no edge."""
    missing: int
    surplus: int
    drifted: int
