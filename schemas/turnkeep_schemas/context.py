"""The block that an agent puts into its prompt."""

from typing import Annotated
from uuid import UUID

from pydantic import BeforeValidator, Field

from turnkeep_schemas.base import GLOBAL_CHANNEL, Name, Reply, Share, Time, storable
from turnkeep_schemas.metadata import Sources
from turnkeep_schemas.turns import MAX_CONTENT_CHARS


class ContextRequest(Sources):
    query: Annotated[str, Field(max_length=MAX_CONTENT_CHARS), BeforeValidator(storable)] | None = None
    """The message to be answered. Without one, the block is for the start of a conversation."""
    conversation: Name | None = None
    """The live conversation."""
    channel: Name = GLOBAL_CHANNEL
    """Seen together with `_global`; `*` sees every channel."""
    max_tokens: int | None = Field(None, ge=1, le=1_000_000)
    last_turns: int = Field(0, ge=0, le=50)
    """How many of the conversation's last turns to end with."""
    min_relevance: Share | None = None
    """As for a recall."""
    now: Time | None = None
    """The present, in the user's time zone. Default: the system's clock, in the zone of the latest turn."""
    reinforce: bool = True


class Context(Reply):
    context: str
    stable: str
    """The start of `context` that keeps its bytes from call to call, for a provider's prompt cache."""
    facts: list[UUID]
    """The facts in it, to give feedback on."""
    degraded: list[str]
    """The parts that were away, and that this block does without."""
