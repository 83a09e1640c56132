"""The audit trail: who did what, to which ids, and why. Never the words themselves."""

from dataclasses import dataclass
from typing import Any, get_args
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.audit import NewAuditEntryRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.errors import Forbidden, InvalidInput
from turnkeep_schemas.operations import AuditEntry, AuditQuery
from turnkeep_schemas.settings import AuditLevel
from turnkeep_schemas.turns import Door
from turnkeep_services.core import paging
from turnkeep_services.core.runtime import Runtime

_LEVELS = get_args(AuditLevel)


@dataclass(frozen=True)
class Origin:
    """Through which door something came, and the name of the key or the process that sent it."""

    door: Door
    writer: str
    channels: tuple[str, ...] | None = None
    """The channels that the key is limited to."""

    def may_use(self, channel: str) -> bool:
        return self.channels is None or channel in self.channels

    def require_channel(self, channel: str) -> None:
        if not self.may_use(channel):
            raise Forbidden(f"This key is only for these channels: {', '.join(self.channels or ())}.")


WORKER = Origin("worker", "turnkeep")


class Trail:
    """Collects rows, to be written in the transaction of the change that they record."""

    def __init__(self, runtime: Runtime, user: UUID | None, origin: Origin) -> None:
        self._level = _LEVELS.index(runtime.settings.audit_level)
        self._user = user
        self._origin = origin
        self.rows: list[NewAuditEntryRow] = []

    def add(
        self,
        action: str,
        *,
        level: AuditLevel = "writes",
        conversation: UUID | None = None,
        turn: UUID | None = None,
        fact: UUID | None = None,
        entity: UUID | None = None,
        reason: str | None = None,
        **details: Any,
    ) -> None:
        if _LEVELS.index(level) <= self._level:
            self.rows.append(
                {
                    "action": action,
                    "conversation": conversation,
                    "turn": turn,
                    "fact": fact,
                    "entity": entity,
                    "reason": reason,
                    "details": details,
                }
            )

    def write(self, tx: Transaction) -> None:
        tx.write(queries.audit.add, self.rows, user=self._user, door=self._origin.door, writer=self._origin.writer)
        self.rows = []


def record_read(runtime: Runtime, user: str | None, origin: Origin, action: str, **details: Any) -> None:
    trail = Trail(runtime, ids.user_id(user) if user else None, origin)
    trail.add(action, level="reads", **details)
    if trail.rows:
        with runtime.db.autocommit() as tx:
            trail.write(tx)


def list_entries(runtime: Runtime, user: str | None, query: AuditQuery) -> Page[AuditEntry]:
    """Oldest first. Without a user, of the whole system."""
    owner = ids.user_id(user) if user else None
    for field in ("conversation", "turn"):
        if getattr(query, field) and not owner:
            raise InvalidInput.at(field, "is named within a user, so give the user too")
    at, number = paging.read_cursor(query.cursor, paging.EARLIEST, 0)
    with runtime.db.autocommit(user=owner) as tx:
        rows = tx.rows(
            queries.audit.page,
            **query.model_dump(include={"fact", "entity", "action", "since", "until", "newest_first"}),
            conversation=owner and query.conversation and ids.conversation_id(owner, query.conversation),
            turn=owner and query.turn and ids.turn_id(owner, query.turn),
            at=at,
            id=number,
            limit=query.limit + 1,
        )
    return paging.make_page(AuditEntry, rows, query, "at", "id")
