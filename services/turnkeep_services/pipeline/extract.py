"""The extract stage: a batch of accepted turns becomes vectors and claims. No transaction is open meanwhile."""

import hashlib
from functools import partial
from uuid import UUID

from turnkeep_infra.models.embedders import pack
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.turns import TurnToExtractRow
from turnkeep_schemas.claims import Extraction
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.documents import sections
from turnkeep_services.extraction.choice import choose_extractor, turns_per_batch
from turnkeep_services.extraction.utterance import CONTEXT_TURNS, Utterance
from turnkeep_services.language import passages
from turnkeep_services.memory import vectors
from turnkeep_services.pipeline import leases

_GATHERED_TURNS = 32


def extract(runtime: Runtime, user: UUID) -> int:
    """Returns the number of turns taken."""
    # Loaded before a lease starts to run, and before a missing model could cost a turn an attempt.
    _ = runtime.parser, runtime.clause_model, runtime.embedder
    is_anyone_chatting = runtime.queues.is_anyone_chatting()
    if not (lease := leases.take_lease(runtime, user, "extract", turns_per_batch(runtime, is_anyone_chatting))):
        return vectors.after_import(runtime, user)
    # Waking now lets another process share the backlog. Waking afterwards lets a chat's turn into the queue first.
    gives_way = lease.more and not runtime.llm and is_anyone_chatting
    if lease.more and not gives_way:
        runtime.queues.wake("extract", user)
    leases.run_leased(runtime, lease, partial(_extract, runtime))
    if gives_way:
        runtime.queues.wake("extract", user)
    if not (lease.more and _is_gathering(runtime, user)):
        runtime.queues.wake("consolidate", user)
    return len(lease.tickets)


def _is_gathering(runtime: Runtime, user: UUID) -> bool:
    """In a backlog, small batches are passed on together: each later stage has a cost for every batch."""
    with runtime.db.autocommit(user=user) as tx:
        return bool(tx.value(queries.work.is_gathering, enough=_GATHERED_TURNS))


def _as_prose(row: TurnToExtractRow) -> TurnToExtractRow:
    context = [earlier | {"content": sections.as_prose(earlier["content"])} for earlier in row["context"]]
    return row | {"content": sections.as_prose(row["content"]), "context": context}


def _extract(runtime: Runtime, lease: leases.Lease) -> None:
    with runtime.db.autocommit() as tx:
        rows = tx.rows(queries.turns.to_extract, ids=list(lease.tickets), context_turns=CONTEXT_TURNS)
    contents = {row["id"]: row["content"] for row in rows}
    contents |= {UUID(earlier["id"]): earlier["content"] for row in rows for earlier in row["context"]}
    turns = [Utterance.from_row(_as_prose(row) if row["is_section"] else row) for row in rows]
    readings = choose_extractor(runtime, before_waiting=partial(leases.extend_lease, runtime, lease)).extract(turns)
    results = []
    for turn, reading in zip(turns, readings, strict=True):
        borrowed = {source for claim in reading.claims for source in claim.borrows}
        chunks = passages.turn_passages(turn.speaker, turn.content)
        # A short turn is often its own claim, and is embedded once.
        texts = list(dict.fromkeys(chunks + [passages.claim_passage(turn.speaker, c.text) for c in reading.claims]))
        vectors = dict(zip(texts, map(pack, runtime.embedder.passages(texts)), strict=True))
        extraction = Extraction(
            claims=reading.claims,
            borrowed={source: hashlib.sha256(contents[source].encode()).hexdigest() for source in borrowed},
            llm=reading.llm,
            model=runtime.settings.vector_space,
            turn_vectors=[vectors[chunk] for chunk in chunks],
            claim_vectors=[vectors[passages.claim_passage(turn.speaker, claim.text)] for claim in reading.claims],
        )
        saved = extraction.model_dump(mode="json", exclude_defaults=True)
        results.append({"turn_id": turn.id, "ticket": lease.tickets[turn.id], "extraction": saved})
    with runtime.db.autocommit() as tx:
        tx.write(queries.work.save_extractions, results)
