"""Moves turns to the trash once they have expired. Every read does so first, and an hourly pass does the rest."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import trash
from turnkeep_services.forgetting.selection import Selection

_BATCH = 500


def trash_expired_turns(runtime: Runtime, user: UUID, dry_run: bool = False) -> dict[str, int]:
    with runtime.db.autocommit(user=user) as tx:
        count = len(tx.column(queries.turns.expired, limit=None))
    for _ in () if dry_run else range(0, count, _BATCH):
        with changing(runtime, user, WORKER) as change:
            # Read again under the lock: another request may have moved them meanwhile.
            if turns := change.tx.column(queries.turns.expired, limit=_BATCH):
                trash.move(change, Selection(turns=set(turns)))
    return {"expired": count}
