"""An index's items as arrays, so that filters and scores are computed for all of them at once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import datetime
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.postgres.database import Row

Mask = NDArray[np.bool_]

_NOTHING = UUID(int=0)


class Labels:
    """A column of names or ids, as numbers."""

    def __init__(self, values: Iterable[Hashable]) -> None:
        self.codes: dict[Hashable, int] = {}
        self.column = np.array([self.codes.setdefault(value, len(self.codes)) for value in values], np.intp)

    def among(self, values: Iterable[Hashable]) -> Mask:
        wanted = np.zeros(len(self.codes), bool)
        wanted[[self.codes[value] for value in values if value in self.codes]] = True
        return wanted[self.column]


def seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else np.inf


class Columns:
    def __init__(self, items: list[Row], position: dict[UUID, int]) -> None:
        def flags(name: str) -> Mask:
            return np.array([bool(item.get(name)) for item in items], bool)

        def times(name: str) -> NDArray[np.float64]:
            return np.array([seconds(item.get(name)) for item in items], np.float64)

        def labels(name: str) -> Labels:
            return Labels(item.get(name) for item in items)

        self.kind, self.channel, self.speaker, self.role = map(labels, ("kind", "channel_id", "speaker", "role"))
        self.conversation, self.subject, self.validity = map(labels, ("conversation_id", "subject_id", "validity"))
        self.domain, self.precision = labels("domain"), labels("precision")
        self.is_turn, self.is_fact = self.kind.among(["turn"]), self.kind.among(["fact"])
        self.hidden, self.archived, self.asks = flags("hidden"), flags("archived"), flags("asks")
        self.at, self.learned_at, self.ended_at = times("at"), times("learned_at"), times("ended_at")
        self.valid_from = np.where(self.is_fact, times("valid_from"), self.at)
        self.tells_time = flags("tells_time")
        self.length = np.array([item["length"] for item in items], np.float64)
        self.successor = np.array([position.get(item.get("superseded_by") or _NOTHING, -1) for item in items], np.intp)

        # Each pair is a fact and one of its source turns.
        pairs = [
            (at, position[turn]) for at, item in enumerate(items) for turn in item.get("turns", ()) if turn in position
        ]
        self.fact_of_pair, self.turn_of_pair = np.array(pairs, np.intp).reshape(-1, 2).T
        self.facts_about: defaultdict[UUID, list[int]] = defaultdict(list)
        for at, item in enumerate(items):
            for entity in item.get("entity_ids", ()):
                self.facts_about[entity].append(at)

        # The turn before and after each, in its conversation; itself where there is none.
        self.before, self.after = np.arange(len(items)), np.arange(len(items))
        shown = np.flatnonzero(self.is_turn & ~self.hidden)
        sequence = np.array([(items[at]["number"], items[at]["position"]) for at in shown], np.int64).reshape(-1, 2)
        thread = self.conversation.column * len(self.channel.codes) + self.channel.column
        ordered = shown[np.lexsort((*sequence.T, self.at[shown], thread[shown]))]
        adjacent = thread[ordered[1:]] == thread[ordered[:-1]]
        self.before[ordered[1:][adjacent]] = ordered[:-1][adjacent]
        self.after[ordered[:-1][adjacent]] = ordered[1:][adjacent]
