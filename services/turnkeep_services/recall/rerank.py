"""A cross-encoder's second opinion on the best few."""

import statistics

from turnkeep_infra.models.reranker import Reranker
from turnkeep_services.recall.items import Found

CANDIDATES = 30
_CHARS = 1500
# Its scores are standardised, then count as much as words and meaning together.
_WEIGHT = 1.0


def rerank(reranker: Reranker, question: str, found: list[Found], past: bool) -> None:
    """Adds the signal `rerank`. Those beyond the candidates get its lowest value."""
    if len(best := sorted(found, key=lambda item: -item.score)[:CANDIDATES]) < 2:
        return
    texts = [": ".join(filter(None, (item.fields.get("speaker"), item.fields["text"][:_CHARS]))) for item in best]
    scores = reranker.scores(question, texts)
    mean, spread = statistics.fmean(scores), statistics.pstdev(scores) or 1
    given = {item.hit.id: _WEIGHT * (score - mean) / spread for item, score in zip(best, scores, strict=True)}
    # It knows nothing of time, so a fact and the one that replaced it share the better of their scores.
    for item in sorted(
        (item for item in best if item.fields.get("ended_at")), key=lambda item: item.fields["ended_at"]
    ):
        if (new := item.fields.get("superseded_by")) in given:
            given[item.hit.id if past else new] = max(given[item.hit.id], given[new])
    for item in found:
        item.parts["rerank"] = given.get(item.hit.id, min(given.values()))
