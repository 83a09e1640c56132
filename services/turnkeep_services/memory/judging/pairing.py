"""Chooses the pairs of claims that the judge is to see.

A claim's pairs follow from what is stored, and not from the order in which it arrived: a claim that arrives late
takes its place among the nearest of those that were said after it.
"""

from collections.abc import Collection, Iterator
from itertools import groupby
from uuid import UUID

from turnkeep_infra.models import judge_model
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.judgements import NearPairRow
from turnkeep_services.core.change import Change

MOST_PAIRS = 2
# An update need not share a word with what it outdates, so the nearest claim gets a look even if it is not near.
LEAST_FIRST_SIMILARITY = 0.1
LEAST_FURTHER_SIMILARITY = 0.4


def find_followers(change: Change, claims: Collection[UUID]) -> list[UUID]:
    """The later claims whose pairs may change now that these are stored."""
    return change.tx.column(
        queries.judgements.followers,
        ids=list(claims),
        model=change.runtime.settings.vector_space,
        count=MOST_PAIRS,
        least_first=LEAST_FIRST_SIMILARITY,
        least_further=LEAST_FURTHER_SIMILARITY,
    )


def choose_pairs(change: Change, later_claims: Collection[UUID]) -> list[UUID]:
    """Queue the pairs that these claims lack, and drop those that they no longer have.

    Returns the earlier claims that lost a verdict against them.
    """
    tx, ids, embedder = change.tx, list(later_claims), change.runtime.settings.vector_space
    nearest = tx.rows(queries.judgements.nearest_earlier, ids=ids, model=embedder, count=MOST_PAIRS)
    missing = {(row["later_id"], row["earlier_id"]): row for row in _near_enough(nearest)}
    dropped = []
    for stored in tx.rows(queries.judgements.of_later, ids=ids, model=embedder):
        pair = stored["later_id"], stored["earlier_id"]
        if pair in missing and stored["model"] in (None, judge_model.find_version()):
            del missing[pair]
        elif stored["has_vectors"]:
            # Just after an import or a change of embedder there are no vectors to go by, and the pair stays.
            dropped.append(stored)
    tx.write(queries.judgements.drop, dropped)
    if missing:
        tx.write(queries.judgements.add, list(missing.values()))
        change.wakes.add("summarize")
    return [row["earlier_id"] for row in dropped if row["verdict"] not in (None, "stands")]


def _near_enough(nearest: list[NearPairRow]) -> Iterator[NearPairRow]:
    for _, rows in groupby(nearest, key=lambda row: row["later_id"]):
        first, *further = rows
        if first["similarity"] >= LEAST_FIRST_SIMILARITY:
            yield first
        yield from (row for row in further if row["similarity"] >= LEAST_FURTHER_SIMILARITY)
