"""The project stage, and rebuilding the graph."""

import logging
import time
from functools import cache, partial
from uuid import UUID

from turnkeep_infra import troubles
from turnkeep_infra.graph.store import Graph, NeedsRestart
from turnkeep_infra.postgres import queries
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.pipeline import poison
from turnkeep_services.pipeline.projection.statements import Batch

_BATCH = 400
# Neo4j also serves recalls, so a backlog leaves it idle for a part of the time while anyone chats.
_PAUSE_SECONDS = 0.5

log = logging.getLogger(__name__)


@cache
def _with_schema(graph: Graph) -> Graph:
    graph.ensure_schema()
    return graph


def project(runtime: Runtime, user: UUID) -> int:
    """Write one batch of the user's outbox. Returns the number of rows that it dealt with."""
    try:
        write = partial(_write, runtime, _with_schema(runtime.graph), user)
        done = poison.work_past_poison(runtime, user, "project", _BATCH, write, queries.graph.drop_first)
    except NeedsRestart as error:
        troubles.note_trouble(runtime.redis, "neo4j", str(error))
        raise
    if done:
        troubles.note_trouble(runtime.redis, "neo4j", None)
    return done


def _write(runtime: Runtime, graph: Graph, user: UUID, limit: int) -> int:
    # The version and the state come from one snapshot, which is what the fence relies on.
    with runtime.db.snapshot(**scope(user)) as tx:
        if not tx.value(queries.graph.try_lock) or not (due := tx.rows(queries.graph.due, limit=limit)):
            return 0
        owner = tx.row(queries.users.get)
        wiping = due[0]["kind"] == "wipe"
        batch = None if wiping else Batch(tx, user, owner["name"], due)
        written = graph.write(str(user), owner["version"], batch.statements() if batch else [("write.wipe", {})])
        if written is None:
            log.warning("the graph is ahead of Postgres; if this lasts, run `turnkeep graph rebuild`")
            return 0
        if batch:
            tx.run(queries.graph.finish, numbers=list(batch.numbers))
    with runtime.db.transaction(user=user) as tx:
        if wiping and not written[0]["deleted"]:
            # Lifting the version shuts out a frozen worker that still has this wipe to do.
            tx.run(queries.users.advance_version)
            tx.run(queries.graph.finish, numbers=[due[0]["number"]])
        more = tx.rows(queries.graph.due, limit=1)
    if more:
        if len(due) == _BATCH and runtime.queues.is_anyone_chatting():
            time.sleep(_PAUSE_SECONDS)
        runtime.queues.wake("project", user)
    return len(batch.numbers) if batch else 1


def rebuild(runtime: Runtime, only: UUID | None, origin: Origin) -> int:
    """Queue one user's graph, or everyone's, to be wiped and written again. Returns the rows queued."""
    runtime.graph.ensure_schema()
    found = runtime.graph.read("read.fence", user=str(only)) if only else runtime.graph.read("read.fences")
    fences = {UUID(row["id"]): row["version"] for row in found}
    with runtime.db.autocommit() as tx:
        users = {*tx.column(queries.graph.users, user=only), *fences}
    queued = 0
    for user in users:
        with runtime.db.transaction(user=user) as tx:
            tx.run(queries.users.lock)
            tx.run(queries.graph.lift_version, fence=fences.get(user, 0))
            tx.run(queries.graph.start_over)
            nodes = tx.run(queries.graph.queue_everything)
            trail = Trail(runtime, user, origin)
            trail.add("graph.rebuild", nodes=nodes)
            trail.write(tx)
        runtime.queues.wake("project", user)
        queued += nodes
    return queued
