"""The question put to memory, and its answer."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from turnkeep_schemas.base import GLOBAL_CHANNEL, Name, Reply, Request, Sentence, Time

Kind = Literal["fact", "turn", "entity", "document", "strategy", "insight"]
QuestionClass = Literal["entity", "temporal", "event", "general", "none"]


class RecallRequest(Request):
    query: Sentence
    k: int = Field(10, ge=1, le=200)
    kinds: list[Kind] | None = Field(None, min_length=1)
    channel: Name = GLOBAL_CHANNEL
    """Searched together with `_global`; `*` searches every channel."""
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
    archived: bool = False
    """Also search facts that have faded."""
    reinforce: bool = True
    explain: bool = False


class RecallItem(Reply):
    kind: Kind
    id: str
    text: str
    score: float
    turns: list[str]
    subject: str | None = None
    speaker: str | None = None
    channel: str | None = None
    status: str | None = None
    """A fact's status. On a turn, `superseded` says that a fact of it no longer holds."""
    at: datetime | None = None
    """When a turn was said, or when a fact occurred."""
    precision: str | None = None
    ended_at: datetime | None = None
    signals: dict[str, float] | None = None
    """With `explain`: the parts that add up to the score."""


class Recalled(Reply):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    question_class: QuestionClass = Field(alias="class")
    items: list[RecallItem]
    context: str
    """A block ready for a prompt."""
    degraded: list[str]
    """The parts that were away, and that this answer does without."""
