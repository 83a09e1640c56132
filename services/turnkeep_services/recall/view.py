"""Which items a request may see, and how each fact stood at the time that it asks about."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.recall import PastBeliefRow
from turnkeep_schemas import ids
from turnkeep_schemas.recall import RecallRequest
from turnkeep_services.lookup import channels, filters
from turnkeep_services.recall.columns import Mask, seconds
from turnkeep_services.recall.index import Index


@dataclass(frozen=True)
class View:
    scope: Mask
    """In the channels asked for, through the filter, and not in the trash."""
    visible: Mask
    """Also within the times asked for."""
    replaced: Mask
    """Facts that no longer held at the time asked about."""
    outdated: Mask
    """Those, and the turns that they came from."""
    withdrawn: Mask
    """Facts that are in the trash, or were never true."""
    successor: NDArray[np.intp]
    believed: dict[UUID, PastBeliefRow]
    """For `known_at`: the earlier state of each fact that has changed since."""
    position: dict[UUID, int]

    def sees(self, item: UUID) -> bool:
        return (at := self.position.get(item)) is not None and bool(self.visible[at])

    def stands(self, fact: UUID) -> bool:
        """It is visible, and holds at the time asked about."""
        return self.sees(fact) and not self.replaced[self.position[fact]]

    def list_replacements(self, to_the_latest: bool) -> Iterator[tuple[int, int]]:
        """Each replaced fact, with the one that replaced it, or with the last of the line that did."""
        for old in np.flatnonzero(self.replaced & (self.successor >= 0)).tolist():
            new, seen = int(self.successor[old]), {old}
            while to_the_latest and new >= 0 and self.replaced[new] and new not in seen:
                seen.add(new)
                new = int(self.successor[new])
            if new >= 0:
                yield old, new


def _between(times: NDArray[np.float64], start: datetime | None, end: datetime | None) -> Mask:
    return (times >= (start.timestamp() if start else -np.inf)) & (times <= seconds(end))


def _find_passing(tx: Transaction, index: Index, wanted: filters.Filter) -> Mask:
    columns = index.columns
    keys = wanted.find_among(tx, index.position) if index.is_partial else wanted.find_all_turns(tx)
    passing = np.zeros(len(columns.at), bool)
    passing[[index.position[key] for key in keys if key in index.position]] = True
    passing[columns.fact_of_pair[passing[columns.turn_of_pair]]] = True
    return passing


def make_view(tx: Transaction, index: Index, request: RecallRequest, only: str | None) -> View:
    """`only` is a channel that the question names. It can narrow what the request sees, and never widen it."""
    c = index.columns
    scope = ~c.hidden
    if seen := channels.ids_seen_from(tx, request.channel):
        scope &= c.channel.among(seen)
    if wanted := filters.read_filter(request):
        scope &= _find_passing(tx, index, wanted)
    ended, retracted = c.validity.among(["ended"]), c.validity.among(["retracted"])
    valid_from, ended_at, successor = c.valid_from.copy(), c.ended_at.copy(), c.successor.copy()
    believed = (
        {row["id"]: row for row in tx.rows(queries.recall.believed_at, moment=request.known_at)}
        if request.known_at
        else {}
    )
    for fact, row in believed.items():
        if (at := index.position.get(fact)) is not None:
            ended[at], retracted[at] = row["validity"] == "ended", row["validity"] == "retracted"
            valid_from[at], ended_at[at] = seconds(row["valid_from"]), seconds(row["ended_at"])
            successor[at] = index.position.get(row["superseded_by"], -1) if row["superseded_by"] else -1

    visible = scope & ~retracted & _between(c.at, request.when_from, request.when_to)
    visible &= _between(c.learned_at, request.learned_from, request.learned_to) & (
        c.learned_at <= seconds(request.known_at)
    )
    if only:
        visible &= c.channel.among([ids.channel_id(tx.defaults["user"], only)])
    if not request.archived:
        visible &= ~c.archived
    # A passing state is over at its `ended_at`, whether or not the pass that ends it has run.
    replaced = ended | retracted | (ended_at <= min(tx.now.timestamp(), seconds(request.known_at)))
    if request.as_of:
        moment = request.as_of.timestamp()
        replaced = retracted | (ended_at <= moment)
        visible &= (valid_from <= moment) & ~replaced
    replaced &= scope
    outdated = replaced.copy()
    # A retracted fact's words are withheld from its turn, so they do not outdate it.
    outdated[c.turn_of_pair[(replaced & ~retracted)[c.fact_of_pair]]] = True
    withdrawn = c.is_fact & (c.hidden | retracted)
    return View(scope, visible, replaced, outdated, withdrawn, successor, believed, index.position)
