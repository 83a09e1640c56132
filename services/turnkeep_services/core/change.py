"""One change to one user's memory: a transaction under the user's lock, with all that must go with it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Literal
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.queues import Stage
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.errors import NotFound
from turnkeep_services.core.audit import WORKER, Origin, Trail
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.core.vocabulary import Vocabulary

Node = Literal["channel", "conversation", "entity", "turn", "fact"]


def scope(user: UUID) -> dict[str, UUID]:
    """The parameters that most of a user's queries take."""
    return {"user": user, "global": ids.channel_id(user, GLOBAL_CHANNEL)}


class Change:
    def __init__(self, runtime: Runtime, tx: Transaction, user: UUID, name: str, origin: Origin, dry_run: bool) -> None:
        self.runtime = runtime
        self.tx = tx
        self.user = user
        self.user_name = name
        self.origin = origin
        self.dry_run = dry_run
        self.is_intake_closed = False
        self.trail = Trail(runtime, user, origin)
        self.stale_summaries: set[UUID] = set()
        self.removed: Counter[str] = Counter()
        self.wakes: set[Stage] = set()
        self._outbox: dict[UUID, Node] = {}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.load(self.runtime.settings, self.tx)

    def project(self, kind: Node, items: Iterable[UUID]) -> None:
        self._outbox |= dict.fromkeys(items, kind)

    def channel(self, name: str) -> UUID:
        """The id of a channel, which is created if need be."""
        self.tx.write(
            queries.users.add_channels,
            [{"id": ids.channel_id(self.user, n), "name": n} for n in {name, GLOBAL_CHANNEL}],
        )
        return ids.channel_id(self.user, name)

    def requeue(self, turns: Iterable[UUID]) -> None:
        """Send turns through the pipeline again."""
        if self.tx.run(queries.work.requeue, ids=list(turns)):
            self.wakes.add("extract")

    def mark_purged(self) -> None:
        """For an erasure: search indexes are thrown away. The change must have been begun with `close_intake`."""
        assert self.is_intake_closed, "an erasure must keep turns out while it runs"
        self.tx.run(queries.users.mark_purged)

    def _flush(self) -> None:
        self.trail.write(self.tx)
        if self.stale_summaries and self.tx.run(queries.summaries.queue, ids=list(self.stale_summaries)):
            self.wakes.add("summarize")
        if self._outbox:
            self.tx.write(queries.graph.queue, [{"kind": kind, "item_id": item} for item, kind in self._outbox.items()])
            self.wakes.add("project")


@contextmanager
def changing(
    runtime: Runtime,
    user: UUID,
    origin: Origin,
    register: str | None = None,
    dry_run: bool = False,
    close_intake: bool = False,
) -> Iterator[Change]:
    """`register` is the user's name, for a change that may be the first thing stored for them.

    A dry run does all of the work and rolls it back, so it cannot differ from the real one.
    With `close_intake`, no turn is accepted for this user until the change commits.

    Locks are always taken in this order, here and at intake: the user's, the intake's, then the user's row.
    """
    with runtime.db.transaction(**scope(user)) as tx:
        tx.run(queries.users.lock)
        if close_intake:
            tx.run(queries.users.close_intake)
        if close_intake and origin != WORKER:
            tx.run(queries.users.extend_idle_timeout)
        if register:
            tx.run(queries.users.register, name=register)
        if not (row := tx.first(queries.users.advance_version)):
            raise NotFound("Nothing is stored for this user.")
        # The time is read under the lock, so that it never runs backwards from one change to the next.
        tx.defaults |= {"version": row["version"], "now": runtime.clock()}
        change = Change(runtime, tx, user, row["name"] or "", origin, dry_run)
        change.is_intake_closed = close_intake
        yield change
        if dry_run:
            change.wakes.clear()
            tx.roll_back()
        change._flush()
    for stage in sorted(change.wakes):
        runtime.queues.wake(stage, user)
