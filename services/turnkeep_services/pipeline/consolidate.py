"""The consolidate stage: a batch of extracted turns becomes entities and facts, in one transaction."""

from functools import partial
from uuid import UUID

from turnkeep_infra.models.embedders import unpack
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.embeddings import NewEmbeddingRow
from turnkeep_schemas.claims import Extraction
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import on_request
from turnkeep_services.memory import links, named_supersessions
from turnkeep_services.memory.revision import Revision
from turnkeep_services.pipeline import document_versions, leases

_BATCH_TURNS = 100


def consolidate(runtime: Runtime, user: UUID) -> int:
    """Returns the number of turns taken."""
    if lease := leases.take_lease(runtime, user, "consolidate", _BATCH_TURNS):
        leases.run_leased(runtime, lease, partial(_apply, runtime))
    document_versions.finish_versions(runtime, user)
    if not lease:
        return 0
    with runtime.db.autocommit(user=user) as tx:
        more = tx.value(queries.work.has_turns, stages=["extracted"])
    if more:
        runtime.queues.wake("consolidate", user)
    return len(lease.tickets)


def _apply(runtime: Runtime, lease: leases.Lease) -> None:
    with changing(runtime, lease.user, WORKER) as change:
        tx = change.tx
        # Deleting the work row is what makes a second run of the same task find nothing.
        taken = sorted(tx.rows(queries.work.finish, **lease.parameters), key=lambda row: row["ticket"])
        extractions = _still_valid(change, {r["turn_id"]: Extraction.model_validate(r["extraction"]) for r in taken})
        if not extractions:
            return
        tx.run(queries.turns.revive_conversations, ids=list(extractions))
        fresh = on_request.load_fresh_turns(change, extractions)
        revision = Revision(change)
        claim_ids = revision.replace_claims({turn: found.claims for turn, found in extractions.items()})
        embeddings = _embeddings(extractions, claim_ids)
        tx.run(queries.turns.drop_embeddings, ids=[*extractions, *(row["item"] for row in embeddings)])
        tx.write_vectors(queries.turns.add_embeddings, embeddings)
        tx.write(
            queries.llm.mark_turns,
            [{"id": turn, "outcome": found.llm} for turn, found in extractions.items() if found.llm],
        )
        revision.touch(named_supersessions.record_supersessions(change, extractions))
        links.link_nearest(change, revision.apply_changes())
        on_request.honour_requests(change, fresh)
        for turn, found in extractions.items():
            change.trail.add("turn.consolidated", level="verbose", turn=turn, claims=len(found.claims))


def _still_valid(change: Change, extractions: dict[UUID, Extraction]) -> dict[UUID, Extraction]:
    """A turn that borrowed words from one that has since been erased or blanked is extracted again."""
    borrowed = {turn: digest for found in extractions.values() for turn, digest in found.borrowed.items()}
    if not borrowed:
        return extractions
    present = {row["id"]: row["digest"] for row in change.tx.rows(queries.turns.digests, ids=list(borrowed))}
    stale = [
        turn
        for turn, found in extractions.items()
        if any(present.get(source) != digest for source, digest in found.borrowed.items())
    ]
    change.requeue(stale)
    return {turn: found for turn, found in extractions.items() if turn not in stale}


def _embeddings(extractions: dict[UUID, Extraction], claim_ids: dict[UUID, list[UUID | None]]) -> list[NewEmbeddingRow]:
    rows: list[NewEmbeddingRow] = []
    for turn, found in extractions.items():
        items = [(turn, chunk, vector) for chunk, vector in enumerate(found.turn_vectors)]
        items += [
            (claim, 0, vector) for claim, vector in zip(claim_ids[turn], found.claim_vectors, strict=True) if claim
        ]
        rows += [
            {"item": item, "chunk": chunk, "vector": unpack(vector), "turn": turn, "model": found.model}
            for item, chunk, vector in items
        ]
    return rows
