"""A chat turn, as producers send it and as it is listed."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from turnkeep_schemas import messages
from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Paging, Reply, Request, Time, storable
from turnkeep_schemas.metadata import Metadata, MetadataInQuery

DEFAULT_CONVERSATION = "default"
MAX_CONTENT_CHARS = 500_000
MAX_BATCH_TURNS = 5_000

Role = Literal["user", "assistant", "system", "developer", "tool"]
Outcome = Literal["success", "failure"]
Door = Literal["stream", "http", "cli", "mcp", "import", "worker"]


class ToolUse(BaseModel):
    """A tool call, or with only `call_id` and `ok`, the result of an earlier one."""

    name: Name | None = None
    ok: bool | None = None
    call_id: Name | None = None


class Turn(BaseModel):
    """One chat message. Those of OpenAI, Anthropic, Gemini, LangChain and Vercel fit as they are."""

    model_config = ConfigDict(use_attribute_docstrings=True, title="Turn")

    id: Name | None = None
    """Unique within the user. Without one it is derived from `at` and the turn, or else new."""
    user: Name | None = None
    """Who owns the memory. Required on the stream; over HTTP the route gives it."""
    conversation: Name = DEFAULT_CONVERSATION
    channel: ChannelName = GLOBAL_CHANNEL
    role: Role = "user"
    speaker: Name | None = None
    """Who spoke. Without one, "I" is the user."""
    content: str = Field(max_length=MAX_CONTENT_CHARS)
    """Text, or a list of OpenAI or Anthropic content parts, of which the text is kept."""
    at: Time | None = None
    """When it was said; the offset is the speaker's time zone. Default: when it is accepted."""
    seq: Annotated[int, Field(ge=-(2**53), le=2**53)] | None = None
    """Orders turns that have the same `at`."""
    metadata: Metadata = Field(default_factory=dict)
    """Your own keys and values. Facts inherit them, and recall can be filtered by them."""
    agent_id: Name | None = None
    """Kept in `metadata`, under this name."""
    run_id: Name | None = None
    """Kept in `metadata`, under this name."""
    expires_at: Time | None = None
    """From then on, the turn and what rests on it alone are in the trash."""
    tools: list[ToolUse] = Field(default_factory=list, max_length=1000)
    outcome: Outcome | None = None
    memory: bool | None = None
    """False on a conversation's first turn keeps the whole conversation out of memory."""

    @model_validator(mode="after")
    def _named_if_off(self) -> Self:
        if self.memory is False and self.conversation == DEFAULT_CONVERSATION:
            raise ValueError("memory can only be switched off for a named `conversation`")
        return self

    @model_validator(mode="before")
    @classmethod
    def _read_message(cls, data: Any) -> Any:
        return messages.as_turn_fields(data) if isinstance(data, dict) else data

    @field_validator("content", mode="before", json_schema_input_type=str | list[dict[str, Any] | str] | None)
    @classmethod
    def _plain_text(cls, content: Any) -> Any:
        return storable(messages.plain_text(content))


def json_schema() -> dict[str, Any]:
    """For producers in other languages. On the stream, a turn must also name its user."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Turn.model_json_schema()}


class TurnBatch(Request):
    turns: list[Turn] = Field(max_length=MAX_BATCH_TURNS)
    transcript: bool = False
    """The list is the whole conversation so far, so sending it again adds only its new tail."""


class Accepted(Reply):
    ids: list[str]
    """One for each turn sent, in order."""
    accepted: int
    duplicates: int
    skipped: int = 0
    """Not stored, since memory is off for their conversation."""


class StoredTurn(Reply):
    id: str
    user: str
    conversation: str
    channel: str
    role: str
    speaker: str | None
    content: str
    at: datetime
    seq: int | None
    metadata: dict[str, Any]
    tools: list[ToolUse]
    outcome: Outcome | None
    stage: str
    """`accepted`, `extracted`, `consolidated` or `failed`."""
    door: str
    writer: str
    accepted_at: datetime
    trashed_at: datetime | None
    expires_at: datetime | None = None


class TurnQuery(Paging):
    conversation: Name | None = None
    channel: Name | None = None
    trashed: bool = False
    metadata: MetadataInQuery = None


class Backlog(Reply):
    pending: int
    """Turns not yet consolidated, plus summaries to rewrite and documents and imports to finish."""
    failed: int
    """Dead letters."""
    graph_pending: int
    """Changes not yet in Neo4j."""
    oldest_pending_seconds: float = 0
    graph_lag_seconds: float = 0


class Progress(Reply):
    id: str
    stage: Literal[
        "published", "refused", "accepted", "extracted", "consolidated", "summarized", "projected", "failed", "erased"
    ]
    """The last that it has passed. `published` is still in the stream; `projected` is all the way through."""
    accepted_at: datetime | None = None
    attempts: int = 0
    """At the stage that comes next."""
    error: str | None = None
    next_attempt_at: datetime | None = None
    dead_letter: UUID | None = None
    facts: list[UUID] = []
