"""The review queue: disputed facts, and entities that may be one."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.editing import ReviewRow
from turnkeep_infra.postgres.queries.entities import ListedEntityRow
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.editing import Review, ReviewQuery
from turnkeep_services.core import paging
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import entities, facts


class OpenReview(ReviewRow):
    """A review with its two sides: facts for a dispute, entities for a merge."""

    facts: list[WeighedFactRow]
    entities: list[ListedEntityRow]


def load_reviews(
    tx: Transaction,
    limit: int,
    *,
    kind: str | None = None,
    only: UUID | None = None,
    after: UUID = paging.FIRST_ID,
    unjudged: bool = False,
) -> list[OpenReview]:
    rows = tx.rows(queries.editing.reviews, after=after, id=only, kind=kind, unjudged=unjudged, limit=limit)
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


def reviews_of_kind(tx: Transaction, kind: str) -> list[Review]:
    return [Review.model_validate(row) for row in load_reviews(tx, 1000, kind=kind)]


def list_reviews(runtime: Runtime, name: str, query: ReviewQuery) -> Page[Review]:
    (after,) = paging.read_cursor(query.cursor, paging.FIRST_ID)
    with runtime.db.snapshot(**scope(ids.user_id(name))) as tx:
        return paging.make_page(Review, load_reviews(tx, query.limit + 1, kind=query.kind, after=after), query, "id")
