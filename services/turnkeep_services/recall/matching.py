"""How well each item's own words and meaning match the question, on one scale."""

from dataclasses import dataclass

import numpy as np

from turnkeep_infra.models.embedders import Vector
from turnkeep_schemas.recall import Fusion
from turnkeep_services.recall.columns import Mask
from turnkeep_services.recall.index import Index, Scores, bm25

# With few items the measured spread is noise; these are about what a large memory has.
LEAST_KEYWORD_SPREAD, LEAST_VECTOR_SPREAD = 1.0, 0.08
# Below this similarity, and with no word in common, an item has nothing to do with the question.
LEAST_SIMILARITY = 0.2
# Reciprocal rank fusion's usual constant, and about the standard score of a best match.
_RANK_DAMPING, _FIRST_RANK = 60, 4.0


@dataclass(frozen=True)
class Probe:
    """What is searched for."""

    terms: list[str]
    vector: Vector | None
    unrelated: float = 0
    """The cosine that this embedder gives texts with nothing in common."""
    bearing: Vector | None = None
    """The vector, turned towards what bears on the question. Only the default embedder has one."""

    def similarity(self, cosines: Scores) -> Scores:
        return (cosines - self.unrelated) / (1 - self.unrelated)


@dataclass(frozen=True)
class Match:
    counts: list[Scores]
    """For each term, how often each item has it."""
    by_words: Scores
    by_meaning: Scores
    by_bearing: Scores
    similarity: Scores
    """The cosine, with 0 for unrelated texts whatever the embedder. NaN for an item with no vector."""
    bearing: Scores
    unembedded: Mask


def standardised(scores: Scores, among: Mask, least_spread: float) -> Scores:
    known = scores[among & ~np.isnan(scores)]
    if not len(known):
        return np.zeros(len(scores))
    return np.nan_to_num((scores - float(known.mean())) / max(float(known.std()), least_spread))


def _by_rank(scores: Scores, among: Mask) -> Scores:
    ranked = np.sort(-scores[among])
    return np.where(among, _FIRST_RANK * _RANK_DAMPING / (_RANK_DAMPING + np.searchsorted(ranked, -scores)), 0)


def match(index: Index, scope: Mask, probe: Probe, fusion: Fusion) -> Match:
    counts = [index.counts(term) for term in probe.terms]
    keywords = bm25(counts, index.columns.length, scope)
    if probe.vector is None:
        similarity, unembedded = np.full(len(scope), np.nan), np.zeros(len(scope), bool)
    else:
        similarity = probe.similarity(index.similarity(probe.vector))
        unembedded = np.isnan(similarity)
    bearing = similarity if probe.bearing is None else index.similarity(probe.bearing)
    if fusion == "ranks":
        by_bearing = _by_rank(bearing, scope & ~np.isnan(bearing))
        by_words = _by_rank(keywords, scope & (keywords > 0))
        by_meaning = _by_rank(similarity, scope & ~np.isnan(similarity))
    else:
        by_bearing = standardised(bearing, scope, LEAST_VECTOR_SPREAD)
        by_words = standardised(keywords, scope, LEAST_KEYWORD_SPREAD)
        by_meaning = standardised(similarity, scope, LEAST_VECTOR_SPREAD)
    # An item with no vector yet is not held back for it: its words stand in.
    by_meaning = np.where(unembedded, np.log1p(np.maximum(by_words, 0)), by_meaning)
    by_bearing = np.where(unembedded, by_meaning, by_bearing)
    return Match(counts, by_words, by_meaning, by_bearing, similarity, bearing, unembedded)
