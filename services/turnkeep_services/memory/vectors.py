"""Makes the vectors that are missing: after words were erased from a turn, or after the model was changed."""

import time
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import as_json
from turnkeep_infra.postgres.queries.embeddings import NewEmbeddingRow, UnembeddedTextRow
from turnkeep_schemas import ids
from turnkeep_schemas.recall import Reembedded
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import passages

BATCH = 100
_CALL_SECONDS = 10
# The job does ten users a task, within the task's time limit.
_JOB_SECONDS = 45
_BATCH_WHILE_ANYONE_CHATS = 4
_MOST_LISTED = 20_000
_MOST_USERS_LISTED = 16

_listed: dict[UUID, list[UUID]] = {}
"""By user, what this process last found to be missing, and has not yet taken."""


def find_missing(
    runtime: Runtime, user: UUID, among: list[UUID] | None = None, limit: int = BATCH
) -> list[UnembeddedTextRow]:
    """Find some of the items without a vector: among these, or else among all of the user's."""
    with runtime.db.autocommit(user=user, model=runtime.settings.vector_space) as tx:
        if among is None:
            among = tx.column(queries.embeddings.missing_ids, limit=limit)
        return tx.rows(queries.embeddings.missing, ids=among, limit=limit)


def _list_missing(runtime: Runtime, user: UUID) -> list[UUID]:
    """List many batches' worth at once, since each search goes through all of the user's items."""
    with runtime.db.autocommit(user=user, model=runtime.settings.vector_space) as tx:
        return tx.column(queries.embeddings.missing_ids, limit=_MOST_LISTED)


def embed_missing(runtime: Runtime, user: UUID, rows: list[UnembeddedTextRow]) -> int:
    """Embed what `missing` returned. Text that was erased meanwhile gets no vector. Returns how many did."""
    if not rows:
        return 0
    texts = {
        row["id"]: passages.turn_passages(row["speaker"], row["text"])
        if row["kind"] == "turn"
        else [passages.claim_passage(row["speaker"], row["text"])]
        for row in rows
    }
    made = iter(runtime.embedder.passages([text for own in texts.values() for text in own]))
    # Postgres and Python disagree on what is blank. A zero vector keeps such a turn from being missing for good.
    vectors = {key: [next(made) for _ in own] or [0 * runtime.embedder.query("")] for key, own in texts.items()}
    with changing(runtime, user, WORKER) as change:
        unchanged = change.tx.column(queries.embeddings.unchanged_texts, rows=as_json(rows))
        for query, insight in ((queries.turns.add_embeddings, False), (queries.embeddings.set_insights, True)):
            embeddings: list[NewEmbeddingRow] = [
                {
                    "item": row["id"],
                    "turn": row["turn_id"],
                    "model": runtime.settings.vector_space,
                    "chunk": chunk,
                    "vector": vector,
                }
                for row in rows
                if row["id"] in unchanged and (row["kind"] == "insight") == insight
                for chunk, vector in enumerate(vectors[row["id"]])
            ]
            change.tx.write_vectors(query, embeddings)
        change.tx.run(queries.embeddings.raise_versions, ids=unchanged)
    return len(unchanged)


def _behind(runtime: Runtime, user: UUID | None) -> dict[UUID, int]:
    with runtime.db.autocommit(user=user, model=runtime.settings.vector_space) as tx:
        return {row["user_id"]: row["count"] for row in tx.rows(queries.embeddings.count_missing)}


def _advance(runtime: Runtime, user: UUID, deadline: float) -> int:
    """Each batch is committed, so an interrupted run goes on where it stopped. Old vectors go last."""
    done = 0
    while missing := _list_missing(runtime, user):
        for start in range(0, len(missing), BATCH):
            if time.monotonic() > deadline:
                return done
            done += embed_missing(runtime, user, find_missing(runtime, user, missing[start : start + BATCH]))
    if done:
        with runtime.db.autocommit(user=user) as tx:
            tx.run(queries.embeddings.drop_other_models, model=runtime.settings.vector_space)
    return done


def catch_up(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    if dry_run:
        return {"embedded": _behind(runtime, user).get(user, 0)}
    return {"embedded": _advance(runtime, user, time.monotonic() + _JOB_SECONDS)}


def reembed(runtime: Runtime, name: str | None) -> Reembedded:
    """Works for a few seconds, for one user or for all. Call it until nothing is left."""
    behind = _behind(runtime, ids.user_id(name) if name else None)
    deadline, done = time.monotonic() + _CALL_SECONDS, 0
    for user in behind:
        done += _advance(runtime, user, deadline)
        behind[user] = _behind(runtime, user).get(user, 0)
        if time.monotonic() > deadline:
            break
    return Reembedded(embedded=done, left=sum(behind.values()))


def after_import(runtime: Runtime, user: UUID) -> int:
    """One batch of the vectors that an import or an erasure left to be made. Returns how many were missing."""
    with runtime.db.autocommit(user=user) as tx:
        owner = tx.first(queries.users.get)
    if not owner or not owner["needs_vectors"]:
        return 0
    missing = _listed.pop(user, None) or _list_missing(runtime, user)
    if not missing:
        with runtime.db.autocommit(user=user) as tx:
            tx.run(queries.embeddings.mark_caught_up, version=owner["version"])
        return 0
    size = _BATCH_WHILE_ANYONE_CHATS if runtime.queues.is_anyone_chatting() else BATCH
    batch, rest = missing[:size], missing[size:]
    embed_missing(runtime, user, find_missing(runtime, user, batch))
    if rest and len(_listed) < _MOST_USERS_LISTED:
        _listed[user] = rest
    runtime.queues.wake("extract", user)
    return len(batch)
