"""The review queue: disputed facts, facts that are probably outdated, and entities that may be one."""

from collections.abc import Sequence
from typing import get_args
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.editing import ReviewRow
from turnkeep_infra.postgres.queries.entities import ListedEntityRow
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.editing import Review, ReviewKind, ReviewQuery
from turnkeep_services.core import paging
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import entities, facts

# Callers that know only these two kinds must not meet a third.
_LISTED_BY_DEFAULT: list[ReviewKind] = ["dispute", "merge"]


class OpenReview(ReviewRow):
    """A review with its two sides: entities for a merge, and otherwise facts."""

    facts: list[WeighedFactRow]
    entities: list[ListedEntityRow]


def load_reviews(
    tx: Transaction,
    limit: int,
    *,
    kinds: Sequence[ReviewKind] = get_args(ReviewKind),
    only: UUID | None = None,
    after: UUID = paging.FIRST_ID,
    unjudged: bool = False,
) -> list[OpenReview]:
    rows = tx.rows(queries.editing.reviews, after=after, id=only, kinds=list(kinds), unjudged=unjudged, limit=limit)
    if not rows:
        return []
    parties = [party for row in rows for party in (row["first_id"], row["second_id"])]
    known_facts, known_entities = facts.by_ids(tx, parties), entities.by_ids(tx, parties)
    found: list[OpenReview] = []
    for row in rows:
        first, second = row["first_id"], row["second_id"]
        if first in known_facts and second in known_facts:
            found.append({**row, "facts": [known_facts[first], known_facts[second]], "entities": []})
        elif first in known_entities and second in known_entities:
            found.append({**row, "facts": [], "entities": [known_entities[first], known_entities[second]]})
    return found


def reviews_of_kind(tx: Transaction, kind: ReviewKind) -> list[Review]:
    return [Review.model_validate(row) for row in load_reviews(tx, 1000, kinds=[kind])]


def list_reviews(runtime: Runtime, name: str, query: ReviewQuery) -> Page[Review]:
    (after,) = paging.read_cursor(query.cursor, paging.FIRST_ID)
    kinds = [query.kind] if query.kind else _LISTED_BY_DEFAULT
    with runtime.db.snapshot(**scope(ids.user_id(name))) as tx:
        return paging.make_page(Review, load_reviews(tx, query.limit + 1, kinds=kinds, after=after), query, "id")
