"""What can be measured of each item against a question. `signals` weighs these measures into a score."""

from dataclasses import dataclass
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

Features = dict[str, Scores | Mask]

_RECENCY_DAYS = 180
_WORDS_OF_A_FULL_TURN = 12
_FIRST_HITS = 3
_MOST_FACTS_OF_A_TELLING_NAME = 10


@dataclass(frozen=True)
class Cues:
    """What is known beside the match itself."""

    question: Question
    named: list[UUID]
    hops: list[Hop]
    working: list[UUID]
    """The live conversation's latest turns."""


def measure_features(index: Index, view: View, match: Match, cues: Cues, plan: Plan) -> Features:
    # Keyword scores have a long tail, which would let one rare word outweigh everything else.
    features: Features = {"keywords": np.log1p(np.maximum(match.by_words, 0)), "vector": match.by_meaning}
    features["bearing"] = match.by_bearing
    if plan.uses("surroundings"):
        features |= _measure_keys(index.columns, view, match) | _measure_conversation(index.columns, view, match)
    features |= _measure_filters(index, view, cues.question)
    features |= _measure_entities(index, view, cues)
    return features | _measure_freshness(index, view, cues)


def measure_second_search(index: Index, view: View, first_scores: Scores, cues: Cues) -> Features:
    """Search again for what the first hits name, which leads to the next link of a chain."""
    c, candidates = index.columns, np.flatnonzero(view.visible & index.columns.is_turn)
    first = candidates[np.argsort(-first_scores[candidates], kind="stable")[:_FIRST_HITS]].tolist()
    facts = [fact for turn in first for fact in c.facts_of.get(turn, ()) if view.visible[fact]]
    named = {entity for fact in facts for entity in c.entities_of[fact]} - {*cues.named, index.names.user}
    rare = [entity for entity in named if len(c.facts_about[entity]) <= _MOST_FACTS_OF_A_TELLING_NAME]
    return {"named_by_first_hits": share_with_turns(c, view, c.about(rare))}


def share_with_facts(c: Columns, of_turns: Scores | Mask) -> Scores:
    """A fact stands in the same surroundings as its best source turn."""
    scores = np.where(c.is_turn, of_turns, -np.inf)
    np.maximum.at(scores, c.fact_of_pair, scores[c.turn_of_pair])
    return np.where(np.isinf(scores), 0, scores)


def share_with_turns(c: Columns, view: View, of_facts: Scores | Mask) -> Scores:
    """A fact is one more key to its turns, so each turn gets the best of its facts' values and its own."""
    scores = np.array(of_facts, float)
    in_scope = view.scope[c.fact_of_pair] & ~view.withdrawn[c.fact_of_pair]
    np.maximum.at(scores, c.turn_of_pair[in_scope], scores[c.fact_of_pair[in_scope]])
    return scores


def _measure_keys(c: Columns, view: View, match: Match) -> Features:
    """How much better than a turn its facts match."""
    words, meaning = np.log1p(np.maximum(match.by_words, 0)), match.by_meaning
    # A short text matches more sharply than a long one, so a fact must lead its turn by more to win the place.
    features: Features = {"is_a_fact": c.is_fact}
    for name, own in (("keywords", words), ("vector", meaning)):
        features[f"fact_{name}"] = share_with_turns(c, view, own) - own
    return features


def _measure_conversation(c: Columns, view: View, match: Match) -> Features:
    """The answer is often beside the words that match: after the question that was asked, or in the same chat."""
    overall = np.maximum((match.by_words + match.by_meaning) / 2, 0) * view.scope
    turns, own = view.scope & c.is_turn, np.arange(len(overall))
    has_before, has_after = c.before != own, c.after != own

    def with_neighbours(values: Scores) -> Scores:
        total: Scores = values + values[c.before] * has_before + values[c.after] * has_after
        return total

    passage = bm25([with_neighbours(count) for count in match.counts], with_neighbours(c.length), turns)
    best = np.zeros(len(c.conversation.codes))
    np.maximum.at(best, c.conversation.column[turns], overall[turns])
    of_turns: Features = {
        "passage": standardised(passage, turns, LEAST_KEYWORD_SPREAD),
        "answers": overall[c.before] * has_before * c.asks[c.before],
        "follows": overall[c.before[c.before]] * (c.before[c.before] != c.before),
        "conversation": best[c.conversation.column],
        "length": np.log1p(np.minimum(c.length, _WORDS_OF_A_FULL_TURN)),
        "length_between_people": np.log1p(c.length) * ~c.speaker.among([None]),
        "asks": c.asks,
        "opens": ~has_before,
    }
    return {name: share_with_facts(c, values) for name, values in of_turns.items()}


def _measure_filters(index: Index, view: View, question: Question) -> Features:
    """What the question names lifts an item. It shuts none out, since plain words can be misread."""
    c, features = index.columns, Features()
    if len(question.speakers) == 1:
        features["speaker"] = c.speaker.among(question.speakers)
    if question.start or question.end:
        start, end = question.start.timestamp() if question.start else -np.inf, seconds(question.end)
        days_off = np.maximum(np.maximum(start - c.at, c.at - end), 0) / 86_400
        # People tell of a day for a week or so afterwards, and seldom long before.
        nearness = np.exp(-days_off / np.where(c.at >= start, 7, 2))
        if question.wants_advice and question.tense != "past":
            # "What should I cook tonight?" is not about what was said today, but a plan for tonight bears on it.
            nearness *= c.is_fact & c.tells_time & (days_off == 0)
        features["date"] = share_with_turns(c, view, nearness)
    if question.asks_when or ((question.start or question.end) and question.tense == "past"):
        features["tells_when"] = c.tells_time
    if question.types:
        features["type"] = c.about(entity for name in question.types for entity in index.names.of_type.get(name, ()))
    if question.domains:
        features["domain"] = c.domain.among(question.domains)
    if question.wants_advice:
        features["constraint"] = share_with_turns(c, view, c.is_constraint)
    if question.wants_advice and question.is_about_food:
        features["food_limit"] = c.limits_food
    if question.recalls_an_answer:
        features["assistant"] = c.by_assistant
    return features


def _measure_freshness(index: Index, view: View, cues: Cues) -> Features:
    """Age is counted from the latest thing in view."""
    c, features = index.columns, Features()
    if not cues.question.past and view.visible.any():
        said = np.minimum(c.valid_from, c.learned_at)
        days = np.maximum(said[view.visible].max() - said, 0) / 86_400
        features["asked_present" if cues.question.present else "recency"] = np.exp2(-days / _RECENCY_DAYS)
    if cues.working:
        live = np.zeros(len(c.at))
        live[[index.position[turn] for turn in cues.working if turn in index.position]] = 1
        features["working"] = share_with_facts(c, live)
    return features


def _measure_entities(index: Index, view: View, cues: Cues) -> Features:
    c, named = index.columns, cues.named
    asker = [index.names.user] if not named and naming.about_the_asker(cues.question.text) else []
    features: Features = {
        "subject": c.subject.among(named or asker) & c.is_fact,
        "named": share_with_turns(c, view, reached := c.about(e for e in named if not _is_hub(c, e))),
    }
    for steps, name in ((1, "first_hop"), (2, "second_hop")):
        # The graph may be behind, and knows nothing of the time asked about.
        ends = c.about(hop.entity for hop in cues.hops if len(hop.via) == steps and all(map(view.sees, hop.via)))
        features[name] = ends & ~reached
        reached = reached | ends
    return features


def _is_hub(c: Columns, entity: UUID) -> bool:
    # In the graph, each fact gives it about three edges.
    return 3 * len(c.facts_about.get(entity, ())) > HUB_DEGREE
