"""Each item's score, as a sum of named signals."""

from dataclasses import dataclass, field
from uuid import UUID

import numpy as np

from turnkeep_infra.models.embedders import Vector
from turnkeep_services.recall import naming, words
from turnkeep_services.recall.columns import Columns, Mask
from turnkeep_services.recall.index import Index, Scores, bm25
from turnkeep_services.recall.question import Question
from turnkeep_services.recall.view import View

# An item's own match counts twice as much as its surroundings. What the question names outright counts as much as
# two standard deviations in both words and meaning.
_OWN, _AROUND, _NAMED = 0.5, 0.25, 2.0
_WEIGHTS = {
    "keywords": _OWN,
    "vector": _OWN,
    "facts": _OWN,
    "passage": _AROUND,
    "answers": _AROUND,
    "follows": _AROUND,
    "conversation": _AROUND,
    "length": _AROUND,
    "asks": -_AROUND,
    "speaker": _NAMED,
    "date": _NAMED,
    "tells_when": _NAMED,
    "is_fact": 0.5,
    "subject": 0.7,
    "first_hop": 1.0,
    "second_hop": 0.8,
    "outdated": -0.5,
    "asked_past": 1.5,
}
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
    counts = [index.counts(term) for term in words.of_query(question.topic)]
    keywords, similarity = bm25(counts, c.length, view.scope), index.similarity(vector)
    by_words = _standardised(keywords, view.scope, _LEAST_KEYWORD_SPREAD)
    by_meaning = _standardised(similarity, view.scope, _LEAST_VECTOR_SPREAD)
    signals = Signals(relevant=(keywords > 0) | (similarity >= _LEAST_SIMILARITY))
    # Keyword scores have a long tail, which would let one rare word outweigh everything else.
    signals.parts["keywords"] = _WEIGHTS["keywords"] * np.log1p(np.maximum(by_words, 0))
    signals.parts["vector"] = _WEIGHTS["vector"] * by_meaning
    _conversation(signals, c, view, counts, np.maximum((by_words + by_meaning) / 2, 0) * view.scope)
    _circumstances(signals, c, question)
    _entities(signals, index, question, named, hops)
    _validity(signals, view, question)
    return signals


def _shared_with_facts(c: Columns, of_turns: Scores) -> Scores:
    """A fact stands in the same surroundings as its best source turn."""
    scores = np.where(c.is_turn, of_turns, -np.inf)
    np.maximum.at(scores, c.fact_of_pair, scores[c.turn_of_pair])
    return np.where(np.isinf(scores), 0, scores)


def _conversation(signals: Signals, c: Columns, view: View, counts: list[Scores], match: Scores) -> None:
    """The answer is often beside the words that match: after the question that was asked, or in the same chat."""
    turns, own = view.scope & c.is_turn, np.arange(len(match))
    has_before, has_after = c.before != own, c.after != own

    def with_neighbours(values: Scores) -> Scores:
        total: Scores = values + values[c.before] * has_before + values[c.after] * has_after
        return total

    passage = bm25([with_neighbours(count) for count in counts], with_neighbours(c.length), turns)
    asked = match[c.before] * has_before * c.asks[c.before]
    earlier = match[c.before[c.before]] * (c.before[c.before] != c.before)
    near = _WEIGHTS["passage"] * _standardised(passage, turns, _LEAST_KEYWORD_SPREAD)
    near += _WEIGHTS["answers"] * asked + _WEIGHTS["follows"] * earlier
    best = np.zeros(len(c.conversation.codes))
    np.maximum.at(best, c.conversation.column[turns], match[turns])
    by_facts = np.zeros(len(match))
    np.maximum.at(by_facts, c.turn_of_pair, match[c.fact_of_pair])
    signals.parts["neighbours"] = _shared_with_facts(c, near)
    signals.parts["conversation"] = _shared_with_facts(c, _WEIGHTS["conversation"] * best[c.conversation.column])
    signals.parts["facts"] = _WEIGHTS["facts"] * np.maximum(by_facts - match, 0)
    substance = _WEIGHTS["length"] * np.log1p(c.length) + _WEIGHTS["asks"] * c.asks
    signals.parts["substance"] = _shared_with_facts(c, substance)
    signals.relevant |= turns & ((has_before & c.asks[c.before] & signals.relevant[c.before]) | (by_facts > 1))


def _circumstances(signals: Signals, c: Columns, question: Question) -> None:
    """Who said it and when, where the question names them."""
    if len(question.speakers) == 1:
        signals.parts["speaker"] = _WEIGHTS["speaker"] * c.speaker.among(question.speakers)
    if question.period:
        start, end = (moment.timestamp() for moment in question.period)
        days_off = np.maximum(np.maximum(start - c.at, c.at - end), 0) / 86_400
        # People tell of a day for a week or so afterwards, and seldom long before.
        closeness = np.exp(-days_off / np.where(c.at >= start, 7, 2))
        signals.parts["date"] = _WEIGHTS["date"] * closeness
        signals.relevant |= closeness > 0.5
    if question.asks_when:
        signals.parts["tells_when"] = _WEIGHTS["tells_when"] * c.tells_time


def _entities(signals: Signals, index: Index, question: Question, named: list[UUID], hops: list[Hop]) -> None:
    c = index.columns
    asker = [index.names.user] if not named and naming.about_the_asker(question.text) else []
    signals.parts["entity"] = (_WEIGHTS["is_fact"] + _WEIGHTS["subject"] * c.subject.among(named or asker)) * c.is_fact
    reached = signals.parts["graph"] = np.zeros(len(index.items))
    for hop in hops:
        places = [index.position[fact] for fact in hop.facts if fact in index.position]
        reached[places] = np.maximum(reached[places], _WEIGHTS["second_hop" if hop.via else "first_hop"])
    signals.relevant |= reached > 0


def _validity(signals: Signals, view: View, question: Question) -> None:
    """A fact and the one that replaced it answer the same question. The wording says which of them is meant."""
    total = signals.total
    change = signals.parts["validity"] = view.outdated * _WEIGHTS["asked_past" if question.past else "outdated"]
    for old in np.flatnonzero(view.replaced & (view.successor >= 0)):
        new, seen = view.successor[old], {old}
        if question.past:
            change[old] = max(change[old], total[new] - total[old] + _WEIGHTS["is_fact"])
            signals.relevant[old] |= signals.relevant[new]
            continue
        while new >= 0 and view.replaced[new] and new not in seen:
            seen.add(new)
            new = view.successor[new]
        if new >= 0 and signals.relevant[old]:
            change[new] = max(change[new], total[old] - total[new])
            signals.relevant[new] = True
