"""Dead letters: what could not be accepted or applied, kept with the reason."""

import base64
import logging
from uuid import UUID

from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page, Paging, storable
from turnkeep_schemas.operations import DeadLetter
from turnkeep_services import paging
from turnkeep_services.audit import WORKER, Trail
from turnkeep_services.runtime import Runtime

log = logging.getLogger(__name__)


def add(
    runtime: Runtime,
    tx: Transaction,
    letter: UUID,
    user: UUID | None,
    turn: UUID | None,
    stage: str,
    reason: str,
    raw: bytes | None = None,
) -> None:
    if tx.run("dead_letters.add", id=letter, user=user, turn=turn, stage=stage, reason=storable(reason), raw=raw):
        trail = Trail(runtime, user, WORKER)
        trail.add("turn.failed", turn=turn, stage=stage, dead_letter=letter)
        trail.write(tx)
        log.warning("dead letter", extra={"fields": {"dead_letter": letter, "turn": turn, "stage": stage}})


def listed(runtime: Runtime, user: str | None, query: Paging) -> Page[DeadLetter]:
    (after,) = paging.position(query.cursor, 0)
    with runtime.db.read(user=ids.user_id(user) if user else None) as tx:
        rows = tx.rows("dead_letters.page", after=after, id=None, limit=query.limit + 1)
    return paging.page(DeadLetter, [shown(row) for row in rows], query, "number")


def shown(row: Row) -> Row:
    if (raw := row["raw"]) is None:
        return row | {"raw_base64": None}
    return row | {"raw": raw.decode(errors="replace"), "raw_base64": base64.b64encode(raw).decode()}
