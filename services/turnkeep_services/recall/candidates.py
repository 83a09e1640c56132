"""For a user too large to hold in memory: Postgres finds the turns that may answer, and the index then ranks those."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from pgvector import Vector

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_schemas.recall import RecallRequest
from turnkeep_services.language import search_terms
from turnkeep_services.lookup import channels
from turnkeep_services.recall.features import Cues
from turnkeep_services.recall.matching import Probe

_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
_BY_EACH_WAY = 80
_BY_EACH_NAME = 30
_MOST_WORDS = 12
# Scores are measured against ordinary turns, so some of those must be there too.
_FOR_COMPARISON = 300


def find_candidates(tx: Transaction, request: RecallRequest, probe: Probe, cues: Cues, model: str) -> list[UUID]:
    ends = [moment for moment in (request.as_of, request.when_to) if moment]
    view: dict[str, Any] = {"start": request.when_from or _EARLIEST, "end": min(ends, default=_LATEST)}
    seen = channels.ids_seen_from(tx, request.channel)
    if seen and not request.include_global:
        seen = seen[:1]
    view["metadata"] = as_json(request.metadata or {})
    view |= {"channels": seen and list(seen), "limit": max(_BY_EACH_WAY, 2 * request.k)}
    found = tx.column(queries.candidates.latest, **view | {"limit": _FOR_COMPARISON})
    if probe.vector is not None:
        near = {"vector": Vector(probe.vector), "model": model}
        nearest = tx.column(queries.candidates.nearest, **view, **near)
        if len(nearest) < view["limit"]:
            nearest += tx.column(queries.candidates.nearest_in_view, **view, **near)
        found += nearest
    if probe.terms:
        words = [word for word in search_terms.split(cues.question.topic) if word not in search_terms.STOP_WORDS]
        found += tx.column(queries.candidates.with_words, **view, words=list(dict.fromkeys(words))[:_MOST_WORDS])
    if entities := [*cues.named, *(hop.entity for hop in cues.hops)][:_MOST_WORDS]:
        found += tx.column(queries.candidates.naming, entities=entities, end=view["end"], limit=_BY_EACH_NAME)
    if cues.question.start and cues.question.end:
        found += tx.column(queries.candidates.latest, **view | {"start": cues.question.start, "end": cues.question.end})
    return found
