"""What an agent reads at the start of a conversation, and its ways on from there."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Reply, Request, Share
from turnkeep_schemas.entities import Entity
from turnkeep_schemas.facts import Fact
from turnkeep_schemas.turns import StoredTurn


class SynopsisQuery(Request):
    channel: ChannelName = GLOBAL_CHANNEL
    max_tokens: int = Field(300, ge=20, le=10_000)


class Synopsis(Reply):
    text: str
    context: str
    """The same as a block for a prompt, which is what fits `max_tokens`."""
    facts: list[UUID]
    written_at: datetime


class NodeQuery(Request):
    channel: Name = GLOBAL_CHANNEL
    """Seen together with `_global`; `*` sees every channel."""
    limit: int = Field(20, ge=1, le=1000)


class NeighbourQuery(NodeQuery):
    min_weight: Share = 0


class Node(Reply):
    id: UUID
    kind: Literal["entity", "fact"]
    name: str
    """An entity's name, or a fact's text."""
    type: str
    """An entity's type, or a fact's kind."""
    weight: float


class Neighbour(Node):
    """Its weight is that of the fact which leads to it."""

    relation: str
    via: UUID
    """That fact."""


class Domain(Reply):
    name: str
    facts: int
    weight: float
    """The sum of its facts' weights."""


class MemoryIndex(Reply):
    domains: list[Domain]
    entities: list[Node]
    """The heaviest, each with the sum of its facts' weights."""
    facts: list[Node]


class Expansion(Reply):
    """An entity with its facts; or a fact with its entities and the turns that said it."""

    node: Node
    entities: list[Entity]
    facts: list[Fact]
    turns: list[StoredTurn]
