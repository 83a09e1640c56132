"""An index's items as arrays, so that filters and scores are computed for all of them at once."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.postgres.queries.recall import IndexedItemRow

Mask = NDArray[np.bool_]

_LABELS = ("kind", "channel_id", "speaker", "conversation_id", "subject_id", "validity", "domain")
_TIMES = ("at", "learned_at", "ended_at", "valid_from")
_NUMBERS = (
    "hidden",
    "archived",
    "asks",
    "tells_time",
    "length",
    "number",
    "position",
    "waiting",
    "by_assistant",
    "is_constraint",
    "limits_food",
)


def seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else np.inf


class Table:
    """The items' fields, kept column by column, so that a new item costs no pass over the others."""

    def __init__(self) -> None:
        self.codes: dict[str, dict[Hashable, int]] = {name: {} for name in _LABELS}
        self.values: dict[str, array[float]] = {name: array("d") for name in (*_LABELS, *_TIMES, *_NUMBERS)}
        self.successors: dict[int, UUID] = {}
        self.doubters: dict[int, UUID] = {}
        self.sources: dict[int, list[int]] = {}
        self.facts_of: dict[int, list[int]] = {}
        self.facts_about: defaultdict[UUID, set[int]] = defaultdict(set)
        self.entities_of: dict[int, list[UUID]] = {}

    def put(self, at: int, row: IndexedItemRow, measures: dict[str, float], position: dict[UUID, int]) -> None:
        """Set an item's columns from its row, and from the `measures` that the index took of it."""
        # Read by the columns' names. Each kind of item has only some of them.
        given: dict[str, Any] = {**row, **measures}
        fields: dict[str, float] = {n: codes.setdefault(given.get(n), len(codes)) for n, codes in self.codes.items()}
        fields |= {name: seconds(given.get(name)) for name in _TIMES} | {
            name: given.get(name) or 0 for name in _NUMBERS
        }
        for name, value in fields.items():
            self.values[name][at : at + 1] = array("d", [value])
        if row["kind"] != "fact":
            return
        self.successors.pop(at, None)
        if row["superseded_by"]:
            self.successors[at] = row["superseded_by"]
        self.doubters.pop(at, None)
        if row["maybe_superseded_by"]:
            self.doubters[at] = row["maybe_superseded_by"]
        self._set_sources(at, [position[turn] for turn in row["turns"] if turn in position])
        for entity in self.entities_of.get(at, ()):
            self.facts_about[entity].discard(at)
        self.entities_of[at] = row["entity_ids"]
        for entity in row["entity_ids"]:
            self.facts_about[entity].add(at)

    def hide(self, at: int) -> None:
        self.values["hidden"][at] = 1
        self._set_sources(at, [])

    def _set_sources(self, fact: int, turns: list[int]) -> None:
        for turn in self.sources.pop(fact, ()):
            self.facts_of[turn].remove(fact)
        if turns:
            self.sources[fact] = turns
        for turn in turns:
            self.facts_of.setdefault(turn, []).append(fact)


class Labels:
    """A column of names or ids, as numbers."""

    def __init__(self, table: Table, name: str) -> None:
        self.codes = dict(table.codes[name])
        self.column = np.array(table.values[name]).astype(np.intp)

    def among(self, values: Iterable[Hashable]) -> Mask:
        wanted = np.zeros(len(self.codes), bool)
        wanted[[self.codes[value] for value in values if value in self.codes]] = True
        return wanted[self.column]

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.codes if name]


class Columns:
    def __init__(self, table: Table, position: dict[UUID, int]) -> None:
        def numbers(name: str) -> NDArray[np.float64]:
            return np.array(table.values[name])

        def flags(name: str) -> Mask:
            return numbers(name).astype(bool)

        def places(pointers: dict[int, UUID]) -> NDArray[np.intp]:
            """For each item, the place of the one that it points to, or -1."""
            found = np.full(len(table.values["at"]), -1, np.intp)
            found[list(pointers)] = [position.get(item, -1) for item in pointers.values()]
            return found

        self.kind, self.channel, self.speaker, self.conversation, self.subject, self.validity, self.domain = (
            Labels(table, name) for name in _LABELS
        )
        self.is_turn, self.is_fact = self.kind.among(["turn", "document"]), self.kind.among(["fact"])
        self.hidden, self.archived, self.asks = flags("hidden"), flags("archived"), flags("asks")
        self.tells_time, self.waiting, self.length = flags("tells_time"), flags("waiting"), numbers("length")
        self.at, self.learned_at, self.ended_at = numbers("at"), numbers("learned_at"), numbers("ended_at")
        self.valid_from = np.where(self.is_fact, numbers("valid_from"), self.at)
        self.successor, self.doubted_by = places(table.successors), places(table.doubters)
        self.by_assistant, self.is_constraint = flags("by_assistant"), flags("is_constraint")
        self.limits_food = flags("limits_food")
        self.entities_of = table.entities_of
        self.facts_about, self.sources, self.facts_of = table.facts_about, table.sources, table.facts_of

        # Each pair is a fact and one of its source turns.
        self.fact_of_pair = np.repeat(np.fromiter(table.sources, np.intp), list(map(len, table.sources.values())))
        self.turn_of_pair = np.array([turn for turns in table.sources.values() for turn in turns], np.intp)

        # The turn before and after each, in its conversation; itself where there is none.
        self.before, self.after = np.arange(len(self.at)), np.arange(len(self.at))
        shown = np.flatnonzero(self.is_turn & ~self.hidden)
        thread = self.conversation.column * len(self.channel.codes) + self.channel.column
        ordered = shown[np.lexsort([key[shown] for key in (numbers("number"), numbers("position"), self.at, thread)])]
        adjacent = thread[ordered[1:]] == thread[ordered[:-1]]
        self.before[ordered[1:][adjacent]] = ordered[:-1][adjacent]
        self.after[ordered[:-1][adjacent]] = ordered[1:][adjacent]

    def about(self, entities: Iterable[UUID]) -> Mask:
        """The facts that mention any of these."""
        found = np.zeros(len(self.at), bool)
        found[[at for entity in entities for at in self.facts_about.get(entity, ())]] = True
        return found
