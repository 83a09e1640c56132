"""What an agent says of the memories that it was given."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from turnkeep_schemas.base import ChannelName, Reply, Request, Sentence

Sentiment = Literal["positive", "neutral", "negative"]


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
