"""Questions put to the memory as a whole."""

from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL, ChannelName, Name, Reply, Request, Sentence


class ChallengeRequest(Request):
    claim: Sentence
    channel: Name = GLOBAL_CHANNEL
    k: int = Field(10, ge=1, le=100)


class Objection(Reply):
    id: UUID
    text: str
    stance: Literal["opposes", "qualifies"]
    score: float
    reason: str


class Challenged(Reply):
    verdict: Literal["opposed", "qualified", "nothing"]
    items: list[Objection]


class ConnectRequest(Request):
    a: Name
    """An entity's name, or else a topic."""
    b: Name
    channel: Name = GLOBAL_CHANNEL
    max_hops: int = Field(6, ge=1, le=12)


class Stop(Reply):
    id: UUID
    name: str


class Step(Reply):
    id: UUID
    text: str


class Approach(Reply):
    """The two facts, one from each side, that are most alike."""

    a: Step
    b: Step
    similarity: float


class Connection(Reply):
    path: list[Stop]
    """The entities on a shortest bridge; empty if there is none."""
    facts: list[Step]
    """One for each step."""
    closest: Approach | None = None
    """If there is no bridge."""


class EmergeQuery(Request):
    channel: ChannelName = GLOBAL_CHANNEL
    limit: int = Field(20, ge=1, le=200)


class Member(Reply):
    kind: Literal["fact", "section"]
    id: str
    text: str


class Cluster(Reply):
    name: str
    """Proposed."""
    members: list[Member]


class Emerged(Reply):
    clusters: list[Cluster]
    too_small: list[Cluster]
    """Those of two."""


class Verdict(Request):
    members: list[Name] = Field(min_length=1, max_length=2000)
    """The ids of a cluster's members."""
    decision: Literal["approve", "skip"]
    name: Name | None = None
    """Of the concept. Needed to approve."""
    channel: ChannelName = GLOBAL_CHANNEL


class Decided(Reply):
    concept: UUID | None
    members: int


class ReportQuery(Request):
    channel: Name = GLOBAL_CHANNEL
    days: int = Field(30, ge=1, le=36_500)
    """How far back recent changes go."""


class CypherRequest(Request):
    query: Sentence
    parameters: dict[Name, Any] = {}
    limit: int = Field(1000, ge=1, le=10_000)
    seconds: float = Field(5, gt=0, le=10)


class CypherResult(Reply):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool
    warnings: list[str]


class GraphQuery(Request):
    channel: Name = ALL_CHANNELS
    type: list[Name] = []
    """Built-in types; can be repeated. Default: all."""
    around: UUID | None = None
    """Only this entity and those one hop from it."""
    search: Name | None = None
    """Entities with a name like this are shown whatever their type."""
    with_trashed: bool = False
    """Also what is in the trash."""
    limit: int = Field(80, ge=1, le=1000)


class GraphNode(Reply):
    id: UUID
    name: str
    type: str
    base_type: str
    relationship: str
    roles: list[str]
    facts: int
    trashed: bool
    """It was itself put in the trash."""
    matches: bool
    trashed_facts: int = 0
    """Its facts that were put in the trash. Restoring the entity brings back those that went last."""


class GraphEdge(Reply):
    source: UUID
    target: UUID
    relation: str
    fact: UUID
    text: str
    trashed: bool


class GraphView(Reply):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    types: dict[str, int]
    """How many entities of each built-in type there are to show."""
    total: int
    """Entities that fit the query. Beyond `limit`, those with the most facts are shown."""
