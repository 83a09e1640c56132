"""Each item's score, as a sum of named signals."""

from dataclasses import dataclass

import numpy as np

from turnkeep_services.recall import features
from turnkeep_services.recall.features import Cues, Features
from turnkeep_services.recall.index import Index, Scores
from turnkeep_services.recall.matching import Match
from turnkeep_services.recall.plan import Plan
from turnkeep_services.recall.question import Question
from turnkeep_services.recall.view import View

# For each signal that `explain` shows, the weights of its features. docs/benchmarks.md says how they were fitted.
WEIGHTS = {
    "keywords": {"keywords": 0.25},
    "vector": {"vector": 0.35, "bearing": 0.45},
    "facts": {"fact_keywords": 0.25, "fact_vector": 0.7, "is_a_fact": -0.25},
    "neighbours": {"passage": 0.22, "answers": 0.28, "follows": 0.2},
    "conversation": {"conversation": 0.4},
    "substance": {"length": 0.04, "length_between_people": 0.1, "asks": -0.33, "opens": 0.55},
    "speaker": {"speaker": 2.0, "assistant": 1.2},
    "date": {"date": 2.1},
    "tells_when": {"tells_when": 1.05},
    "domain": {"domain": 2.0},
    "type": {"type": 1.0},
    "constraint": {"constraint": 0.75, "food_limit": 1.5},
    "working": {"working": 0.5},
    "recency": {"recency": 0.05, "asked_present": 0.25},
    "entity": {"subject": 0.25},
    "graph": {"named": 0.3, "first_hop": 0.8, "second_hop": 0.5},
    "second_search": {"named_by_first_hits": 0.2},
}
_OUTDATED, _ASKED_PAST = -0.5, 1.5
# What puts a fact ahead of the one that it replaced, or behind it.
_LEAD = 0.5


@dataclass(frozen=True)
class Signals:
    parts: dict[str, Scores]
    features: Features

    @property
    def total(self) -> Scores:
        total: Scores = np.sum(list(self.parts.values()), axis=0)
        return total


def score(index: Index, view: View, match: Match, cues: Cues, plan: Plan) -> Signals:
    measured = features.measure_features(index, view, match, cues, plan)
    parts = _weigh(measured)
    if plan.uses("graph"):
        again = features.measure_second_search(index, view, Signals(parts, measured).total, cues)
        measured, parts = measured | again, parts | _weigh(again)
    parts["validity"] = _weigh_validity(Signals(parts, measured).total, view, cues.question)
    return Signals(parts, measured)


def _weigh(measured: Features) -> dict[str, Scores]:
    parts = {}
    for signal, weights in WEIGHTS.items():
        if terms := [weight * measured[name] for name, weight in weights.items() if name in measured]:
            parts[signal] = np.sum(terms, axis=0)
    return parts


def _weigh_validity(total: Scores, view: View, question: Question) -> Scores:
    """A fact and the one that replaced it answer the same question. The wording says which of them is meant."""
    change = view.outdated * (_ASKED_PAST if question.past else _OUTDATED)
    for old, new in view.list_replacements(to_the_latest=not question.past):
        if question.past:
            change[old] = max(change[old], total[new] - total[old] + _LEAD)
        else:
            change[new] = max(change[new], total[old] - total[new])
    return change
