"""Keeps one item that always fails from blocking a user's summaries or graph."""

import logging
from collections.abc import Callable
from uuid import UUID, uuid4

from turnkeep_infra.logs import describe
from turnkeep_infra.postgres.statements import Column
from turnkeep_schemas.errors import Interrupted, SetupError, Unavailable
from turnkeep_services.core import dead_letters
from turnkeep_services.core.runtime import Runtime

log = logging.getLogger(__name__)


def work_past_poison(
    runtime: Runtime, user: UUID, stage: str, batch: int, work: Callable[[int], int], drop_first: Column[UUID]
) -> int:
    """Run `work` on smaller and smaller batches until one goes through.

    If the first item fails alone, the query `drop_first` takes it off the queue and it becomes a dead
    letter. Both are derived data: the entity's next change, or the graph-health job, writes it again.
    """
    while True:
        try:
            return work(batch)
        except Exception as error:
            # After an interruption, the next try shows whether the store is away.
            if isinstance(error, Unavailable | SetupError) and not isinstance(error, Interrupted):
                raise
            log.exception("a batch failed", extra={"fields": {"stage": stage, "size": batch}})
            if batch > 1:
                batch = max(1, batch // 8)
                continue
            with runtime.db.transaction(user=user) as tx:
                if not (item := tx.value(drop_first)):
                    raise
                dead_letters.add_letter(runtime, tx, uuid4(), user, None, stage, describe(error), item=item)
            return 1
