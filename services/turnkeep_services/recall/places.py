"""Gives out the places in a recall. A fact and the turn that it came from take one place between them."""

from dataclasses import dataclass

import numpy as np

from turnkeep_services.recall.columns import Columns, Mask
from turnkeep_services.recall.index import Scores
from turnkeep_services.recall.matching import Match
from turnkeep_services.recall.view import View

# A fact is the leaner of the two, so it is shown unless its turn is nearer in meaning by this many deviations.
_LEAD_OF_A_TURN = 0.5
# Two facts of a turn of at most this many words are shown as that turn.
_SHORT_TURN_WORDS = 120


@dataclass
class Place:
    shown: int
    """The item that is shown, by its place in the index."""
    ranked_by: int
    """The item whose score won the place."""
    turn: int | None = None
    """The turn that it best stands for."""


class Places:
    def __init__(self, columns: Columns, view: View, match: Match, total: Scores, shows: set[str]) -> None:
        """`shows` are the kinds of item that were asked for."""
        self._columns, self._view, self._match, self._total = columns, view, match, total
        self._may_show = view.visible & columns.kind.among(shows)
        self._by_turn: dict[int, Place] = {}
        self._taken: list[Place] = []

    def give_out(self, wanted: Mask, most: int) -> list[Place]:
        """To the wanted items, best first."""
        candidates = np.flatnonzero(wanted)
        for item in candidates[np.argsort(-self._total[candidates], kind="stable")].tolist():
            if len(self._taken) >= most:
                break
            self._offer(item)
        return self._taken

    def _offer(self, item: int) -> None:
        if self._columns.is_fact[item]:
            self._offer_fact(item)
        elif self._columns.is_turn[item]:
            self._offer_turn(item)
        else:
            self._taken.append(Place(item, item))

    def _offer_fact(self, fact: int) -> None:
        if self._is_shown(fact):
            return
        sources = [turn for turn in self._columns.sources.get(fact, ()) if self._view.visible[turn]]
        turn = max(sources, key=lambda source: self._total[source], default=None)
        if turn is None:
            self._taken.append(Place(fact, fact))
        elif turn not in self._by_turn:
            shows_turn = self._may_show[turn] and not self._stands_for(fact, turn)
            self._take(Place(turn if shows_turn else fact, fact, turn))
        elif self._can_show_whole(turn):
            self._by_turn[turn].shown = turn
        elif self._by_turn[turn].shown != turn:
            self._taken.append(Place(fact, fact, turn))

    def _offer_turn(self, turn: int) -> None:
        if turn in self._by_turn:
            return
        facts = [fact for fact in self._columns.facts_of.get(turn, ()) if self._may_show[fact]]
        best = max(facts, key=lambda fact: self._match.by_meaning[fact], default=None)
        if best is None or not self._stands_for(best, turn):
            self._take(Place(turn, turn, turn))
        elif not self._is_shown(best):
            self._take(Place(best, turn, turn))
        elif self._columns.length[turn] > self._columns.length[best] + 2:
            # The fact was said more than once, and this turn says more than the fact.
            self._take(Place(turn, turn, turn))

    def _take(self, place: Place) -> None:
        self._taken.append(place)
        if place.turn is not None:
            self._by_turn[place.turn] = place

    def _is_shown(self, fact: int) -> bool:
        return any(place.shown == fact for place in self._taken)

    def _can_show_whole(self, turn: int) -> bool:
        is_short = self._columns.length[turn] <= _SHORT_TURN_WORDS
        return bool(self._may_show[turn] and is_short and not self._view.outdated[turn])

    def _stands_for(self, fact: int, turn: int) -> bool:
        """Whether the fact holds all that made its turn match the question."""
        has_the_words = all(count[fact] or not count[turn] for count in self._match.counts)
        lead = self._match.by_meaning[turn] - self._match.by_meaning[fact]
        return has_the_words and bool(lead <= _LEAD_OF_A_TURN)


def find_turns_that_match_by_withdrawn_facts(columns: Columns, view: View, match: Match) -> Mask:
    """A fact that is in the trash, or was never true, must not come back through its turn."""
    facts, turns = columns.fact_of_pair, columns.turn_of_pair
    has_the_words = np.all([(count[facts] > 0) | (count[turns] == 0) for count in match.counts], axis=0)
    is_the_match = view.withdrawn[facts] & has_the_words & (match.by_meaning[facts] >= match.by_meaning[turns])
    found = np.zeros(len(view.withdrawn), bool)
    found[turns[is_the_match]] = True
    return found
