"""How likely each item is to bear on the question, from 0 to 1.

A score only orders one recall's items, since it is measured against the rest of the memory. Relevance goes by the
item and the question alone, so one threshold serves every recall, and a recall can be empty.
"""

import numpy as np

from turnkeep_services.recall.features import Features, share_with_facts, share_with_turns
from turnkeep_services.recall.index import Index, Scores
from turnkeep_services.recall.matching import Match
from turnkeep_services.recall.question import Question
from turnkeep_services.recall.view import View

# How close an item must be for a relevance of one in five. A question about the asker is put to the memory, so a
# faint likeness counts. "What is the capital of Mongolia?" is not, and only a strong one does.
_CLOSE_ENOUGH_IF_PERSONAL, _CLOSE_ENOUGH_IF_A_KEYWORD, _CLOSE_ENOUGH = 0.14, 0.22, 0.4
_ODDS_IF_CLOSE_ENOUGH = 0.25
_STEEPNESS = 10
_MOST_WORDS_OF_A_KEYWORD = 2

# What the question names outright makes an item this close, or adds this much.
_CLOSENESS_IF_NAMED = 0.4
_NAMING_FEATURES = ("type", "domain", "named", "first_hop", "second_hop", "food_limit")
_BY_THE_SPEAKER = 0.15
_FOR_ADVICE = 0.06


def estimate_relevance(index: Index, view: View, match: Match, features: Features, question: Question) -> Scores:
    c = index.columns
    closeness = _measure_closeness(match) + _BY_THE_SPEAKER * features.get("speaker", 0)
    if question.wants_advice:
        # What limits someone's choices seldom shares a word or much meaning with a request.
        closeness = closeness + _FOR_ADVICE * (share_with_turns(c, view, c.is_fact) + features.get("constraint", 0))
    for name in _NAMING_FEATURES:
        closeness = np.maximum(closeness, _CLOSENESS_IF_NAMED * features.get(name, 0))
    if question.start and question.end and "date" in features:
        closeness = np.maximum(closeness, _CLOSENESS_IF_NAMED * (features["date"] > 0.5))
    if "answers" in features:
        # An answer need not repeat the words of its question.
        closeness = np.maximum(closeness, np.where(c.asks[c.before] & c.is_turn, closeness[c.before], 0))
        closeness = np.maximum(share_with_turns(c, view, closeness), share_with_facts(c, closeness) - 0.1)
    for old, new in view.list_replacements(to_the_latest=not question.past):
        receiver = old if question.past else new
        closeness[receiver] = max(closeness[old], closeness[new])
    odds = _ODDS_IF_CLOSE_ENOUGH * np.exp(_STEEPNESS * (closeness - _choose_bar(question)))
    relevance: Scores = odds / (1 + odds)
    return relevance


def _measure_closeness(match: Match) -> Scores:
    """Nearness in meaning, and the share of the question's words that the item has."""
    shared = np.mean([count > 0 for count in match.counts], axis=0) if match.counts else np.zeros(len(match.bearing))
    without_a_vector = np.where(shared > 0, 0.2 + 0.2 * shared, 0)
    meaning = np.where(np.isnan(match.bearing), without_a_vector, np.fmax(match.bearing, match.similarity - 0.1))
    closeness: Scores = meaning + 0.2 * shared + 0.15 * (shared == 1)
    return closeness


def _choose_bar(question: Question) -> float:
    if question.is_personal or question.wants_advice:
        return _CLOSE_ENOUGH_IF_PERSONAL
    return _CLOSE_ENOUGH_IF_A_KEYWORD if len(question.text.split()) <= _MOST_WORDS_OF_A_KEYWORD else _CLOSE_ENOUGH
