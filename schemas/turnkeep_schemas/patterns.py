"""What is learned from many turns: strategies, from the outcomes of tasks, and insights."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Paging, Reply, Request, Sentence, Time
from turnkeep_schemas.turns import Outcome

OUTCOMES_CONVERSATION = "_outcomes"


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
