"""One user's turns and facts in memory, for exact vector search and BM25.

Postgres stays the record: each recall first compares versions with it and loads only what changed.
"""

import math
import threading
import time
from array import array
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from uuid import UUID
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.models.embedders import Vector
from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_services import wordlists
from turnkeep_services.extraction import dates
from turnkeep_services.recall import words
from turnkeep_services.recall.columns import Columns
from turnkeep_services.recall.naming import Names
from turnkeep_services.runtime import Runtime

Scores = NDArray[np.floating[Any]]

_K1, _B = 1.2, 0.6
_ASKED_WITH = wordlists.load("search")["attributes"]
# About 2.5 KB an item.
_MOST_ITEMS = 100_000
_IDLE_SECONDS = 900


class Index:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.used_at = time.monotonic()
        self._clear("")

    def _clear(self, model: str) -> None:
        self.model = model
        self.version = 0
        self.items: list[Row] = []
        self.position: dict[UUID, int] = {}
        self.entities: dict[UUID, Row] = {}
        self._postings: dict[str, tuple[array[int], array[int]]] = {}
        self._vectors = np.zeros((0, 0), np.float32)
        self._owners: array[int] = array("i")
        vars(self).pop("columns", None)
        vars(self).pop("names", None)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.items, self.position)

    @cached_property
    def names(self) -> Names:
        return Names(self.entities)

    def has_word(self, word: str) -> bool:
        return all(term in self._postings for term in words.of_text(word))

    def refresh(self, tx: Transaction, user: Row, model: str) -> None:
        if model != self.model or not user["purged_version"] <= self.version <= user["version"]:
            self._clear(model)
        if self.version == user["version"]:
            return
        for kind, plural in (("turn", "turns"), ("fact", "facts"), ("strategy", "strategies"), ("insight", "insights")):
            for row in tx.rows(f"recall.{plural}_since", since=self.version, model=model):
                self._put(row | {"kind": kind})
                vars(self).pop("columns", None)
        for row in tx.rows("recall.entities_since", since=self.version):
            self.entities[row["id"]] = row
            vars(self).pop("names", None)
        self.version = user["version"]

    def _put(self, row: Row) -> None:
        text, vectors = row.pop("text") or "", row.pop("vectors")
        row["digest"] = hash((text, len(vectors)))
        if (at := self.position.get(row["id"])) is not None:
            if self.items[at]["digest"] == row["digest"]:
                self.items[at] |= row
                return
            self.items[at]["hidden"] = True
        at = self.position[row["id"]] = len(self.items)
        terms = words.of_text(text)
        asked_with = (
            words.of_text(f"{_ASKED_WITH.get(row['attribute'], '')} {row['topic']}") if row.get("attribute") else []
        )
        self.items.append(
            row | {"length": len(terms), "asks": "?" in text[-200:], "tells_time": dates.may_name_a_time(text)}
        )
        for term, count in (Counter(terms) | Counter(set(asked_with))).items():
            places, counts = self._postings.setdefault(term, (array("i"), array("i")))
            places.append(at)
            counts.append(count)
        for sent in vectors:
            # pgvector's binary form: a four-byte header, then big-endian floats.
            self._add_vector(at, np.frombuffer(sent, ">f4", offset=4))

    def _add_vector(self, item: int, vector: NDArray[np.float32]) -> None:
        used = len(self._owners)
        if used == len(self._vectors):
            grown = np.zeros((max(64, used * 3 // 2), len(vector)), np.float32)
            grown[:used] = self._vectors if used else 0
            self._vectors = grown
        self._vectors[used] = vector
        self._owners.append(item)

    def similarity(self, query: Vector) -> Scores:
        """The cosine of each item's closest chunk; NaN for an item with no vector from this model."""
        best = np.full(len(self.items), np.nan)
        if self._owners:
            np.fmax.at(best, np.array(self._owners), self._vectors[: len(self._owners)] @ query)
        return best

    def counts(self, term: str) -> Scores:
        """How often each item has the term."""
        found = np.zeros(len(self.items))
        if posting := self._postings.get(term):
            found[np.array(posting[0])] = posting[1]
        return found


def bm25(counts: list[Scores], lengths: Scores, among: NDArray[np.bool_]) -> Scores:
    """Scores for documents with these term counts. Rarity and length are measured `among` these only."""
    scores = np.zeros(len(lengths))
    if total := int(among.sum()):
        damping = _K1 * (1 - _B + _B * lengths / max(1.0, lengths[among].mean()))
        for count in counts:
            holding = np.count_nonzero(count[among])
            scores += math.log(1 + (total - holding + 0.5) / (holding + 0.5)) * count * (_K1 + 1) / (count + damping)
    return scores


_indexes: WeakKeyDictionary[Runtime, OrderedDict[UUID, Index]] = WeakKeyDictionary()
_choosing = threading.Lock()


@contextmanager
def current(runtime: Runtime, tx: Transaction, user: Row) -> Iterator[Index]:
    """The user's index, up to date, for this thread alone."""
    with _choosing:
        held = _indexes.setdefault(runtime, OrderedDict())
        index = held[user["id"]] = held.pop(user["id"]) if user["id"] in held else Index()
        index.used_at = time.monotonic()
        size = sum(len(other.items) for other in held.values())
        while (oldest := next(iter(held.values()))) is not index and (
            size > _MOST_ITEMS or index.used_at - oldest.used_at > _IDLE_SECONDS
        ):
            size -= len(held.popitem(last=False)[1].items)
    with index.lock:
        index.refresh(tx, user, runtime.settings.embedder)
        yield index


def forget(runtime: Runtime, user: UUID) -> None:
    with _choosing:
        _indexes.get(runtime, OrderedDict()).pop(user, None)
