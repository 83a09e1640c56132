"""Dead letters: what could not be accepted or applied, kept with the reason."""

import base64
import logging
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.dead_letters import DeadLetterRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page, Paging, storable
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.operations import DeadLetter
from turnkeep_services.core import paging
from turnkeep_services.core.audit import WORKER, Origin, Trail
from turnkeep_services.core.runtime import Runtime

log = logging.getLogger(__name__)


def add_letter(
    runtime: Runtime,
    tx: Transaction,
    letter: UUID,
    user: UUID | None,
    turn: UUID | None,
    stage: str,
    reason: str,
    raw: bytes | None = None,
    item: UUID | None = None,
) -> None:
    subjects = {"user": user, "turn": turn, "item": item}
    if tx.run(queries.dead_letters.add, id=letter, **subjects, stage=stage, reason=storable(reason), raw=raw):
        trail = Trail(runtime, user, WORKER)
        trail.add("turn.failed", turn=turn, stage=stage, dead_letter=letter)
        trail.write(tx)
        log.warning("dead letter", extra={"fields": {"dead_letter": letter, "stage": stage}})


def list_letters(runtime: Runtime, user: str | None, query: Paging) -> Page[DeadLetter]:
    (after,) = paging.read_cursor(query.cursor, 0)
    with runtime.db.autocommit(user=ids.user_id(user) if user else None) as tx:
        rows = tx.rows(queries.dead_letters.page, after=after, id=None, limit=query.limit + 1)
    return paging.make_page(DeadLetter, [_shown(row) for row in rows], query, "number")


def find_letter(runtime: Runtime, user: str | None, letter: UUID) -> DeadLetterRow:
    with runtime.db.autocommit(user=ids.user_id(user) if user else None) as tx:
        if not (row := tx.first(queries.dead_letters.page, after=0, id=letter, limit=1)):
            raise NotFound("There is no such dead letter.")
    return row


def get_letter(runtime: Runtime, user: str | None, letter: UUID) -> DeadLetter:
    return DeadLetter.model_validate(_shown(find_letter(runtime, user, letter)))


def close_letter(runtime: Runtime, tx: Transaction, letter: DeadLetterRow, action: str, origin: Origin) -> None:
    if not tx.run(queries.dead_letters.delete, id=letter["id"]):
        raise NotFound("That dead letter has just been dealt with.")
    trail = Trail(runtime, letter["user_id"], origin)
    trail.add(action, turn=letter["turn_id"], dead_letter=letter["id"], stage=letter["stage"])
    trail.write(tx)


def drop_letter(runtime: Runtime, user: str | None, letter: UUID, origin: Origin) -> None:
    """A turn that was accepted stays stored, without facts."""
    found = find_letter(runtime, user, letter)
    with runtime.db.transaction() as tx:
        close_letter(runtime, tx, found, "dead_letter.dropped", origin)


def _shown(row: DeadLetterRow) -> dict[str, object]:
    if (raw := row["raw"]) is None:
        return {**row, "raw_base64": None}
    return {**row, "raw": raw.decode(errors="replace"), "raw_base64": base64.b64encode(raw).decode()}
