"""Checkpoints: where a project stands, so that work on it can be resumed."""

from pydantic import Field

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Reply, Request, Sentence
from turnkeep_schemas.facts import MANUAL_CONVERSATION, Fact


class NewCheckpoint(Request):
    state: Sentence
    """What is done, what was decided and why, and what comes next."""
    files: list[Sentence] = Field(default_factory=list, max_length=50)
    """Paths or URLs. They are kept as text and never opened."""
    channel: ChannelName = GLOBAL_CHANNEL
    conversation: Name = MANUAL_CONVERSATION
    id: Name | None = None
    """The id of the turn made from it. Give one to make a retry harmless."""


class CheckpointQuery(Request):
    channel: Name = GLOBAL_CHANNEL
    """One channel, seen together with `_global`."""


class Checkpoint(Reply):
    project: str
    fact: Fact | None
    """Its text is the state. Null while a new checkpoint is still being stored; use `wait`."""
