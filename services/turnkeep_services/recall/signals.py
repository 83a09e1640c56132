"""Each item's score, as a sum of named signals. The unit is one standard deviation of plain relevance."""

from dataclasses import dataclass, field
from uuid import UUID

import numpy as np

from turnkeep_infra.models.embedders import Vector
from turnkeep_services.recall import naming, words
from turnkeep_services.recall.columns import Mask
from turnkeep_services.recall.index import Index, Scores, bm25
from turnkeep_services.recall.question import Question
from turnkeep_services.recall.view import View

# With few items the measured spread is noise; these are about what a large memory has.
_LEAST_KEYWORD_SPREAD, _LEAST_VECTOR_SPREAD = 1.0, 0.08
# Below this cosine, and with no word in common, an item has nothing to do with the question.
_LEAST_SIMILARITY = 0.2


@dataclass(frozen=True)
class Hop:
    """Facts that the graph reached from an entity in the question, directly or through the fact `via`."""

    via: UUID | None
    facts: list[UUID]


@dataclass
class Signals:
    parts: dict[str, Scores] = field(default_factory=dict)
    relevant: Mask = field(default_factory=lambda: np.zeros(0, bool))

    @property
    def total(self) -> Scores:
        return sum(self.parts.values(), np.zeros(len(self.relevant)))


def _standardised(scores: Scores, among: Mask, least_spread: float) -> Scores:
    known = scores[among & ~np.isnan(scores)]
    if not len(known):
        return np.zeros(len(scores))
    return np.nan_to_num((scores - float(known.mean())) / max(float(known.std()), least_spread))


def score(index: Index, view: View, question: Question, vector: Vector, named: list[UUID], hops: list[Hop]) -> Signals:
    c = index.columns
    keywords = bm25([index.counts(term) for term in words.of_query(question.text)], c.length, view.scope)
    similarity = index.similarity(vector)
    signals = Signals(relevant=(keywords > 0) | (similarity >= _LEAST_SIMILARITY))
    signals.parts["keywords"] = 0.5 * _standardised(keywords, view.scope, _LEAST_KEYWORD_SPREAD)
    signals.parts["vector"] = 0.5 * _standardised(similarity, view.scope, _LEAST_VECTOR_SPREAD)
    _entities(signals, index, question, named, hops)
    _validity(signals, index, view, question)
    return signals


def _entities(signals: Signals, index: Index, question: Question, named: list[UUID], hops: list[Hop]) -> None:
    c = index.columns
    asker = [index.names.user] if not named and naming.about_the_asker(question.text) else []
    signals.parts["entity"] = 0.5 * c.is_fact + 0.7 * (c.subject.among(named or asker) & c.is_fact)
    reached = signals.parts["graph"] = np.zeros(len(index.items))
    for hop in hops:
        places = [index.position[fact] for fact in hop.facts if fact in index.position]
        reached[places] = np.maximum(reached[places], 0.8 if hop.via else 1.0)
    signals.relevant |= reached > 0


def _validity(signals: Signals, index: Index, view: View, question: Question) -> None:
    """Whatever a replaced fact matched, the fact that replaced it answers; the past is asked for in words."""
    total = signals.total
    change = signals.parts["validity"] = np.where(view.outdated, 1.5 if question.past else -0.5, 0.0)
    for old in () if question.past else np.flatnonzero(view.replaced & signals.relevant):
        new, seen = view.successor[old], {old}
        while new >= 0 and view.replaced[new] and new not in seen:
            seen.add(new)
            new = view.successor[new]
        if new >= 0:
            change[new] = max(change[new], total[old] - total[new])
            signals.relevant[new] = True
