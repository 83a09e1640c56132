"""What operators look at: the audit trail, jobs, receipts and the running processes."""

from datetime import date, datetime
from typing import Any, Literal
from uuid import UUID

from turnkeep_schemas.base import Name, Paging, Reply, Request, Time
from turnkeep_schemas.turns import Backlog, Turn


class AuditEntry(Reply):
    id: int
    at: datetime
    action: str
    user: str | None
    """Null once the user is erased; the same goes for `conversation` and `turn`."""
    conversation: str | None
    turn: str | None
    fact: UUID | None
    entity: UUID | None
    door: str
    writer: str
    reason: str | None
    details: dict[str, Any]


class AuditQuery(Paging):
    conversation: Name | None = None
    turn: Name | None = None
    fact: UUID | None = None
    entity: UUID | None = None
    action: Name | None = None
    since: Time | None = None
    until: Time | None = None
    newest_first: bool = False


class Job(Reply):
    name: str
    description: str
    every_seconds: float
    started_at: datetime | None = None
    finished_at: datetime | None = None
    ok: bool | None = None
    result: dict[str, int] = {}
    error: str | None = None
    overdue: bool = False


class Receipt(Reply):
    """What an erasure removed, by kind."""

    permanent: bool
    counts: dict[str, int]


class Queued(Reply):
    queued: int


class DeadLetter(Reply):
    id: UUID
    user: str | None
    turn: str | None
    item: UUID | None
    """The entity, turn or fact whose summary or graph write failed."""
    stage: str
    """`intake`, or the stage that failed."""
    reason: str
    raw: str | None
    """A refused stream entry, as text. Null for a turn that was accepted and failed later."""
    raw_base64: str | None
    """The same, byte for byte."""
    created_at: datetime


class Replay(Request):
    turn: Turn | None = None
    """Stands in for a stream entry that was refused."""


class Replayed(Reply):
    user: str
    turn: str | None


class Check(Reply):
    name: str
    ok: bool
    detail: str | None = None


class Finding(Reply):
    """What `turnkeep doctor` found on trying one part."""

    part: str
    level: Literal["ok", "warning", "failure"]
    detail: str


class EmbedderInfo(Reply):
    name: str
    dimension: int | None
    """Null while it does not answer."""


class Health(Reply):
    ok: bool
    checks: list[Check]
    backlog: Backlog | None
    """Null while Postgres is away."""
    embedder: EmbedderInfo | None = None


class Process(Reply):
    name: str
    pid: int | None
    """Null while it is down."""


class Status(Health):
    processes: list[Process]


class LlmUsage(Reply):
    day: date
    purpose: str
    calls: int
    failures: int
    prompt_tokens: int
    completion_tokens: int


class Setting(Reply):
    name: str
    value: Any
    configured: Any
    """What it is unless changed here: the environment's value, or the default."""
    changed: bool
    description: str
    choices: list[str] = []
    unavailable: dict[str, str] = {}
    """The choices that would have no effect here, each with what it needs."""


class KnownUser(Reply):
    name: str


class GraphHealth(Reply):
    hour: datetime
    users: int
    orphans: int
    """Nodes with no edge."""
    missing: int
    surplus: int
    drifted: int
