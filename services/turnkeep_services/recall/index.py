"""One user's turns and facts in memory, for exact vector search and BM25.

Postgres stays the record: each recall first compares versions with it and loads only what changed.
The index of a user with very many turns is partial: it holds only what recent questions have brought in.
"""

import math
import threading
import time
from array import array
from collections import Counter, OrderedDict
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.models.embedders import Vector
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.recall import IndexedEntityRow, IndexedItemRow, UserStateRow
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import date_parsing, search_terms, wordlists
from turnkeep_services.language.hidden_text import remove_hidden
from turnkeep_services.recall.columns import Columns, Mask, Table
from turnkeep_services.recall.hops import Walks
from turnkeep_services.recall.naming import Names

Scores = NDArray[np.floating[Any]]

_K1, _B = 1.2, 0.6
_ASKED_WITH = wordlists.load("search")["attributes"]
_FOOD_LIMIT = wordlists.pattern("questions", "food_limits")
# About 2.5 KB an item.
_MOST_ITEMS = 100_000
_IDLE_SECONDS = 900
_MOST_ITEMS_IF_PARTIAL = 5000


class Item(NamedTuple):
    id: UUID
    kind: str
    digest: int
    length: int
    vectors: int


class Index:
    """Hold its `lock` to use it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.used_at = time.monotonic()
        self._clear("")

    def _clear(self, model: str) -> None:
        self.model = model
        self.version = 0
        self.is_partial = False
        self._turn_count = 0
        self._surrounded: set[UUID] = set()
        self.items: list[Item] = []
        self.channels: list[str] = []
        self.walks: Walks = {}
        self._table = Table()
        self.position: dict[UUID, int] = {}
        self.entities: dict[UUID, IndexedEntityRow] = {}
        self._postings: dict[str, tuple[array[int], array[int]]] = {}
        self._vectors = np.zeros((0, 0), np.float32)
        self._owners: array[int] = array("i")
        vars(self).pop("columns", None)
        vars(self).pop("names", None)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self._table, self.position)

    @cached_property
    def names(self) -> Names:
        return Names(self.entities)

    def has_word(self, word: str) -> bool:
        return all(term in self._postings for term in search_terms.text_terms(word))

    def refresh(self, tx: Transaction, user: UserStateRow, settings: Settings, working: list[UUID]) -> None:
        """Turns that are still in the pipeline come in too, without vectors: the latest few, and `working`."""
        is_stale = settings.vector_space != self.model or not user["purged_version"] <= self.version <= user["version"]
        if is_stale or self._is_outgrown(tx, user, settings.recall_held_turns):
            self._clear(settings.vector_space)
            self.is_partial = bool(tx.value(queries.users.has_more_turns, since=0, than=settings.recall_held_turns))
        if self.version != user["version"]:
            self._load_changes(tx)
            self.version = user["version"]
        if unseen := [turn for turn in (*user["waiting"], *working) if turn not in self.position]:
            for row in tx.rows(queries.recall.indexed_turns, ids=unseen, model=self.model):
                self._put(row, waiting=not row["vectors"])

    def _is_outgrown(self, tx: Transaction, user: UserStateRow, most_turns: int) -> bool:
        room = _MOST_ITEMS_IF_PARTIAL - len(self.items) if self.is_partial else most_turns - self._turn_count
        if room < 0:
            return self.is_partial or self.version != user["version"]
        return self.version != user["version"] and bool(
            tx.value(queries.users.has_more_turns, since=self.version, than=room)
        )

    def _load_changes(self, tx: Transaction) -> None:
        if self.version or not self.is_partial:
            self._load_items(tx, **tx.row(queries.recall.changed_since, since=self.version))
        for query in (queries.recall.strategies_since, queries.recall.insights_since):
            for row in tx.rows(query, since=self.version, model=self.model):
                self._put(row)
        for entity in tx.rows(queries.recall.entities_since, since=self.version):
            self.entities[entity["id"]] = entity
            self.walks = {}
            vars(self).pop("names", None)
        self.channels = tx.column(queries.recall.channels)

    def _load_items(self, tx: Transaction, turns: list[UUID], facts: list[UUID]) -> None:
        for turn in tx.rows(queries.recall.indexed_turns, ids=turns, model=self.model) if turns else ():
            self._turn_count += turn["id"] not in self.position
            self._put(turn)
        for fact in tx.rows(queries.recall.indexed_facts, ids=facts, model=self.model) if facts else ():
            self._put(fact)

    def bring_in(self, tx: Transaction, turns: list[UUID]) -> None:
        """Add these turns to a partial index, with their neighbours and their facts."""
        if new := set(turns) - self._surrounded:
            near = tx.row(queries.candidates.surroundings, ids=list(new))
            self._load_items(tx, [turn for turn in near["turns"] if turn not in self.position], near["facts"])
            self._surrounded |= new

    def _put(self, row: IndexedItemRow, waiting: bool = False) -> None:
        vars(self).pop("columns", None)
        if row["kind"] == "fact":
            self.walks = {}
        text, vectors = remove_hidden(row["text"] or ""), row["vectors"]
        at = self.position.get(row["id"])
        if at is not None and self.items[at].digest != hash(text):
            self._table.hide(at)
            at = None
        if at is None:
            at = self._add_text(row, text)
        if vectors and not self.items[at].vectors:
            self.items[at] = self.items[at]._replace(vectors=len(vectors))
            for sent in vectors:
                # pgvector's binary form: a four-byte header, then big-endian floats.
                self._add_vector(at, np.frombuffer(sent, ">f4", offset=4))
        measures: dict[str, float] = {
            "waiting": waiting,
            "length": self.items[at].length,
            "asks": "?" in text[-200:],
            "limits_food": row["kind"] == "fact" and bool(_FOOD_LIMIT.search(text)),
            "tells_time": date_parsing.may_name_a_time(text),
        }
        self._table.put(at, row, measures, self.position)

    def _add_text(self, row: IndexedItemRow, text: str) -> int:
        at = self.position[row["id"]] = len(self.items)
        terms = search_terms.text_terms(text)
        asked_with = []
        if row["kind"] == "fact" and row["attribute"]:
            asked_with = search_terms.text_terms(f"{_ASKED_WITH.get(row['attribute'], '')} {row['topic']}")
        self.items.append(Item(row["id"], row["kind"], hash(text), len(terms), 0))
        for term, count in (Counter(terms) | Counter(set(asked_with))).items():
            places, counts = self._postings.setdefault(term, (array("i"), array("i")))
            places.append(at)
            counts.append(count)
        return at

    def _add_vector(self, item: int, vector: NDArray[np.float32]) -> None:
        used = len(self._owners)
        if used and len(vector) != self._vectors.shape[1]:
            return
        if used == len(self._vectors):
            grown = np.zeros((max(64, used * 3 // 2), len(vector)), np.float32)
            grown[:used] = self._vectors if used else 0
            self._vectors = grown
        self._vectors[used] = vector
        self._owners.append(item)

    def similarity(self, query: Vector) -> Scores:
        """The cosine of each item's closest chunk; NaN for an item with no vector from this model."""
        best = np.full(len(self.items), np.nan)
        if self._owners and len(query) == self._vectors.shape[1]:
            np.fmax.at(best, np.array(self._owners), self._vectors[: len(self._owners)] @ query)
        return best

    def counts(self, term: str) -> Scores:
        """How often each item has the term."""
        found = np.zeros(len(self.items))
        if posting := self._postings.get(term):
            found[np.array(posting[0])] = posting[1]
        return found


def bm25(counts: list[Scores], lengths: Scores, among: Mask) -> Scores:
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


def index_for(runtime: Runtime, user: UUID) -> Index:
    """The user's index as it was last used, or an empty one."""
    with _choosing:
        held = _indexes.setdefault(runtime, OrderedDict())
        index = held[user] = held.pop(user) if user in held else Index()
        index.used_at = time.monotonic()
        size = sum(len(other.items) for other in held.values())
        while (oldest := next(iter(held.values()))) is not index and (
            size > _MOST_ITEMS or index.used_at - oldest.used_at > _IDLE_SECONDS
        ):
            size -= len(held.popitem(last=False)[1].items)
    return index


def drop_index(runtime: Runtime, user: UUID) -> None:
    with _choosing:
        _indexes.get(runtime, OrderedDict()).pop(user, None)
