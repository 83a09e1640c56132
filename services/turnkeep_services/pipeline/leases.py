"""Taking a batch of a user's turns for one stage, and what becomes of it when the work fails."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal
from uuid import UUID, uuid4

from turnkeep_infra.logs import describe
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Parameters, Transaction
from turnkeep_infra.postgres.queries.work import DueTurnRow
from turnkeep_schemas.errors import Interrupted, SetupError, Unavailable
from turnkeep_services.core import dead_letters
from turnkeep_services.core.runtime import Runtime

TurnStage = Literal["extract", "consolidate"]

_WAITING_AS: dict[TurnStage, str] = {"extract": "accepted", "consolidate": "extracted"}
# A lease that runs out early only repeats work, so it is short: it is how long a dead worker's turns wait.
_LEASE_SECONDS = 15
_BYTES_A_SECOND = 2_000
_BATCH_BYTES = 20_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Lease:
    user: UUID
    stage: TurnStage
    tickets: dict[UUID, int]
    """By turn, in order of acceptance."""
    attempt: int
    names: dict[UUID, str]
    more: bool = False
    """Other turns were waiting behind these."""

    def only(self, *turns: UUID) -> "Lease":
        return replace(self, tickets={turn: self.tickets[turn] for turn in turns})

    @property
    def logged(self) -> dict[str, object]:
        turns = [self.names[turn] for turn in self.tickets]
        return {"fields": {"stage": self.stage, "user": self.user, "turns": turns, "attempt": self.attempt}}

    @property
    def parameters(self) -> Parameters:
        """The query parameters that pick its turns, as long as they have not moved on."""
        return {"turns": list(self.tickets), "tickets": list(self.tickets.values()), "stage": _WAITING_AS[self.stage]}


def take_lease(runtime: Runtime, user: UUID, stage: TurnStage, limit: int) -> Lease | None:
    """The attempt is committed before the work, so that a turn that kills its worker is counted too."""
    while True:
        with runtime.db.transaction(user=user) as tx:
            due = tx.rows(queries.work.due, stage=_WAITING_AS[stage], limit=limit + 1)
            if not due:
                return None
            batch = _batch(due[:limit])
            tickets = {row["turn_id"]: row["ticket"] for row in batch}
            names = {row["turn_id"]: row["name"] for row in batch}
            lease = Lease(user, stage, tickets, batch[0]["attempts"] + 1, names, len(due) > len(batch))
            if lease.attempt <= runtime.settings.max_attempts:
                size = sum(row["size"] for row in batch)
                tx.run(
                    queries.work.lease,
                    **lease.parameters,
                    attempt=lease.attempt,
                    seconds=_LEASE_SECONDS + size / _BYTES_A_SECOND,
                )
                return lease
            _give_up(runtime, tx, lease, "its worker died or timed out on every attempt")


def _batch(due: list[DueTurnRow]) -> list[DueTurnRow]:
    """A turn that has failed before goes alone, so that it cannot take others down with it."""
    batch, size = due[:1], due[0]["size"]
    for row in due[1:]:
        size += row["size"]
        if due[0]["attempts"] or row["attempts"] or size > _BATCH_BYTES:
            break
        batch.append(row)
    return batch


def extend_lease(runtime: Runtime, lease: Lease, seconds: float) -> None:
    with runtime.db.autocommit() as tx:
        tx.run(queries.work.lease, **lease.parameters, attempt=lease.attempt, seconds=_LEASE_SECONDS + seconds)


def _fail(runtime: Runtime, lease: Lease, error: Exception) -> None:
    """Try again later, or after the last attempt, make a dead letter."""
    log.error("a turn failed", exc_info=error, extra=lease.logged)
    with runtime.db.transaction() as tx:
        if lease.attempt >= runtime.settings.max_attempts:
            _give_up(runtime, tx, lease, describe(error))
        else:
            seconds = runtime.settings.retry_seconds * 2 ** (lease.attempt - 1)
            tx.run(
                queries.work.release, **lease.parameters, attempt=lease.attempt, error=describe(error), seconds=seconds
            )


def _give_up(runtime: Runtime, tx: Transaction, lease: Lease, reason: str) -> None:
    log.error("a turn was given up", extra=lease.logged)
    for turn in tx.column(queries.work.give_up, **lease.parameters, error=reason):
        dead_letters.add_letter(runtime, tx, uuid4(), lease.user, turn, lease.stage, reason)


def run_leased(runtime: Runtime, lease: Lease, work: Callable[[Lease], None]) -> None:
    """Do the work for the batch; if that fails, turn by turn, so that a poison turn fails alone."""
    try:
        work(lease)
        log.info("turns passed a stage", extra=lease.logged)
    except Exception as error:
        if _is_outage(runtime, lease, error):
            # It is not the turns' fault, and costs them no attempt.
            with suppress(Unavailable), runtime.db.autocommit() as tx:
                tx.run(queries.work.release, **lease.parameters, attempt=lease.attempt - 1, error=None, seconds=0)
            raise
        if len(lease.tickets) == 1:
            _fail(runtime, lease, error)
            return
        for turn in lease.tickets:
            run_leased(runtime, lease.only(turn), work)


def _is_outage(runtime: Runtime, lease: Lease, error: Exception) -> bool:
    """Tell a store that went away from one that is well, and broke off only this work."""
    if isinstance(error, Interrupted):
        with runtime.db.autocommit() as tx:
            return bool(tx.value(queries.work.has_restarted, turns=list(lease.tickets)))
    return isinstance(error, Unavailable | SetupError)
