"""The keyword arguments of operations whose route has no request model to take them from."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from turnkeep_schemas.base import GLOBAL_CHANNEL, Request
from turnkeep_schemas.recall import Fusion, Kind, Technique

When = datetime | str | None


class SourceOptions(TypedDict, total=False):
    metadata: dict[str, Any] | None
    include_global: bool
    other_users: list[str]


class RecallOptions(SourceOptions, total=False):
    k: int
    kinds: list[Kind] | None
    channel: str
    conversation: str | None
    as_of: When
    known_at: When
    when_from: When
    when_to: When
    learned_from: When
    learned_to: When
    max_tokens: int | None
    min_relevance: float | None
    archived: bool
    reinforce: bool
    explain: bool
    techniques: dict[Technique, bool]
    fusion: Fusion | None
    hops: int | None


class ContextOptions(SourceOptions, total=False):
    conversation: str | None
    channel: str
    max_tokens: int | None
    last_turns: int
    min_relevance: float | None
    now: When
    reinforce: bool


class LabelOptions(TypedDict, total=False):
    metadata: dict[str, Any]
    agent_id: str | None
    run_id: str | None
    expires_at: When


class FactOptions(LabelOptions, total=False):
    entities: list[dict[str, str | UUID]]
    id: str | None
    channel: str
    conversation: str
    speaker: str | None
    at: When
    relation: str | None
    attribute: str | None
    replaces: bool
    supersedes: UUID | str | None
    kind: str | None
    domain: str | None
    tags: list[str]
    files: list[str]
    importance: float | None
    confidence: float | None
    occurred_at: When


class TurnOptions(LabelOptions, total=False):
    """For the turns that do not say otherwise."""

    conversation: str
    channel: str
    speaker: str
    at: When
    memory: bool


class InChannel(Request):
    channel: str = GLOBAL_CHANNEL


class TimelineOptions(InChannel):
    limit: int = 200


class Deletion(Request):
    permanent: bool = False


class Confirmation(Request):
    confirm: str


class DryRun(Request):
    dry_run: bool = False


class ForUser(Request):
    user: str | None = None


class JobOptions(DryRun, ForUser):
    pass


class InConversation(Request):
    conversation: str | None = None
