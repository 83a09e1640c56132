"""Each item's score, as a sum of named signals."""

from dataclasses import dataclass, field
from uuid import UUID

import numpy as np

from turnkeep_services.recall import naming
from turnkeep_services.recall.columns import Columns, Mask, seconds
from turnkeep_services.recall.hops import HUB_DEGREE, Hop
from turnkeep_services.recall.index import Index, Scores, bm25
from turnkeep_services.recall.matching import LEAST_KEYWORD_SPREAD, Match, standardised
from turnkeep_services.recall.plan import Plan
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
    "tells_when": 1.0,
    "domain": _NAMED,
    "type": 1.0,
    "working": _OWN,
    "recency": 0.05,
    "asked_present": _AROUND,
    "is_fact": 0.5,
    "subject": 0.7,
    "named": 1.0,
    "first_hop": 0.8,
    "second_hop": 0.5,
    "outdated": -0.5,
    "asked_past": 1.5,
}
_RECENCY_DAYS = 180


@dataclass(frozen=True)
class Cues:
    """What is known beside the match itself."""

    question: Question
    named: list[UUID]
    hops: list[Hop]
    working: list[UUID]
    """The live conversation's latest turns."""


@dataclass
class Signals:
    parts: dict[str, Scores] = field(default_factory=dict)
    relevant: Mask = field(default_factory=lambda: np.zeros(0, bool))

    @property
    def total(self) -> Scores:
        return sum(self.parts.values(), np.zeros(len(self.relevant)))


def score(index: Index, view: View, match: Match, cues: Cues, plan: Plan) -> Signals:
    c = index.columns
    signals = Signals(relevant=match.relevant.copy())
    # Keyword scores have a long tail, which would let one rare word outweigh everything else.
    signals.parts["keywords"] = _WEIGHTS["keywords"] * np.log1p(np.maximum(match.by_words, 0))
    signals.parts["vector"] = _WEIGHTS["vector"] * match.by_meaning
    if plan.uses("surroundings"):
        overall = np.maximum((match.by_words + match.by_meaning) / 2, 0) * view.scope
        _conversation(signals, c, view, match.counts, overall)
    _filters(signals, index, cues.question)
    _entities(signals, index, view, cues)
    _freshness(signals, index, view, cues)
    _validity(signals, view, cues.question)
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
    near = _WEIGHTS["passage"] * standardised(passage, turns, LEAST_KEYWORD_SPREAD)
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


def _filters(signals: Signals, index: Index, question: Question) -> None:
    """What the question names lifts an item. It shuts none out, since plain words can be misread."""
    c = index.columns
    if len(question.speakers) == 1:
        signals.parts["speaker"] = _WEIGHTS["speaker"] * c.speaker.among(question.speakers)
    if question.start or question.end:
        start, end = question.start.timestamp() if question.start else -np.inf, seconds(question.end)
        days_off = np.maximum(np.maximum(start - c.at, c.at - end), 0) / 86_400
        # People tell of a day for a week or so afterwards, and seldom long before.
        closeness = np.exp(-days_off / np.where(c.at >= start, 7, 2))
        signals.parts["date"] = _WEIGHTS["date"] * closeness
        if question.start and question.end:
            signals.relevant |= closeness > 0.5
    if question.asks_when or ((question.start or question.end) and question.tense == "past"):
        signals.parts["tells_when"] = _WEIGHTS["tells_when"] * c.tells_time
    if question.types:
        typed = c.about(entity for name in question.types for entity in index.names.of_type.get(name, ()))
        signals.parts["type"] = _WEIGHTS["type"] * typed
        signals.relevant |= typed
    if question.domains:
        signals.parts["domain"] = _WEIGHTS["domain"] * (within := c.domain.among(question.domains))
        signals.relevant |= within


def _freshness(signals: Signals, index: Index, view: View, cues: Cues) -> None:
    """Enough to order items that match alike. Age is counted from the latest thing in view."""
    c = index.columns
    if not cues.question.past and view.visible.any():
        said = np.minimum(c.valid_from, c.learned_at)
        days = np.maximum(said[view.visible].max() - said, 0) / 86_400
        weight = _WEIGHTS["asked_present" if cues.question.present else "recency"]
        signals.parts["recency"] = weight * np.exp2(-days / _RECENCY_DAYS)
    live = signals.parts["working"] = np.zeros(len(c.at))
    live[[index.position[turn] for turn in cues.working if turn in index.position]] = _WEIGHTS["working"]
    signals.parts["working"] = _shared_with_facts(c, live)


def _entities(signals: Signals, index: Index, view: View, cues: Cues) -> None:
    c, named = index.columns, cues.named
    asker = [index.names.user] if not named and naming.about_the_asker(cues.question.text) else []
    signals.parts["entity"] = (_WEIGHTS["is_fact"] + _WEIGHTS["subject"] * c.subject.among(named or asker)) * c.is_fact
    reached = signals.parts["graph"] = _WEIGHTS["named"] * c.about(e for e in named if not _is_hub(c, e))
    for steps, weight in ((1, _WEIGHTS["first_hop"]), (2, _WEIGHTS["second_hop"])):
        # The graph may be behind, and knows nothing of the time asked about.
        ends = (hop.entity for hop in cues.hops if len(hop.via) == steps and all(map(view.sees, hop.via)))
        np.maximum(reached, weight * c.about(ends), out=reached)
    signals.relevant |= reached > 0


def _is_hub(c: Columns, entity: UUID) -> bool:
    # In the graph, each fact gives it about three edges.
    return 3 * len(c.facts_about.get(entity, ())) > HUB_DEGREE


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
