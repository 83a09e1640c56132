"""The review queue: disputed facts, and entities that may be one."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.editing import Review, ReviewQuery
from turnkeep_services.core import paging
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import entities, facts


def load_reviews(
    tx: Transaction,
    limit: int,
    *,
    kind: str | None = None,
    only: UUID | None = None,
    after: UUID = paging.FIRST_ID,
    unjudged: bool = False,
) -> list[Row]:
    rows = tx.rows(queries.editing.reviews, after=after, id=only, kind=kind, unjudged=unjudged, limit=limit)
    parties = [party for row in rows for party in (row["first_id"], row["second_id"])]
    found = facts.by_ids(tx, parties) | entities.by_ids(tx, parties) if rows else {}
    return [
        row | {"facts" if row["kind"] == "dispute" else "entities": [found[row["first_id"]], found[row["second_id"]]]}
        for row in rows
        if row["first_id"] in found and row["second_id"] in found
    ]


def reviews_of_kind(tx: Transaction, kind: str) -> list[Review]:
    return [Review.model_validate(row) for row in load_reviews(tx, 1000, kind=kind)]


def list_reviews(runtime: Runtime, name: str, query: ReviewQuery) -> Page[Review]:
    (after,) = paging.read_cursor(query.cursor, paging.FIRST_ID)
    with runtime.db.snapshot(**scope(ids.user_id(name))) as tx:
        return paging.make_page(Review, load_reviews(tx, query.limit + 1, kind=query.kind, after=after), query, "id")
