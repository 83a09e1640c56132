"""Makes the vectors that are missing: after words were erased from a turn, or after the model was changed."""

from uuid import UUID

from turnkeep_infra.postgres.database import Row, as_json
from turnkeep_services import passages
from turnkeep_services.audit import WORKER
from turnkeep_services.change import changing
from turnkeep_services.runtime import Runtime

BATCH = 200


def missing(runtime: Runtime, user: UUID, turns: list[UUID] | None = None, limit: int | None = BATCH) -> list[Row]:
    with runtime.db.read(user=user) as tx:
        return tx.rows("embeddings.missing", model=runtime.settings.embedder, ids=turns, limit=limit)


def fill(runtime: Runtime, user: UUID, rows: list[Row]) -> int:
    """Embed what `missing` returned. Text that was erased meanwhile gets no vector. Returns how many did."""
    if not rows:
        return 0
    vectors = {}
    for row in rows:
        texts = (
            passages.of_turn(row["speaker"], row["text"])
            if row["kind"] == "turn"
            else [passages.of_claim(row["speaker"], row["text"])]
        )
        vectors[row["id"]] = runtime.embedder.passages(texts)
    with changing(runtime, user, WORKER) as change:
        unchanged = change.tx.column("embeddings.unchanged", rows=as_json(rows))
        for query, insight in (("turns.add_embedding", False), ("embeddings.set_insight", True)):
            change.tx.each(
                query,
                [
                    {
                        "item": row["id"],
                        "turn": row["turn_id"],
                        "model": runtime.embedder.name,
                        "chunk": chunk,
                        "vector": vector,
                    }
                    for row in rows
                    if row["id"] in unchanged and (row["kind"] == "insight") == insight
                    for chunk, vector in enumerate(vectors[row["id"]])
                ],
            )
        change.tx.run("embeddings.announce", ids=unchanged)
    return len(unchanged)


def catch_up(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    """Each batch is committed, so an interrupted run goes on where it stopped. Old vectors go last."""
    if dry_run:
        return {"embedded": len(missing(runtime, user, limit=None))}
    done = 0
    while rows := missing(runtime, user):
        done += fill(runtime, user, rows)
        if len(rows) < BATCH:
            break
    if done:
        with runtime.db.read(user=user) as tx:
            tx.run("embeddings.drop_other_models", model=runtime.settings.embedder)
    return {"embedded": done}
