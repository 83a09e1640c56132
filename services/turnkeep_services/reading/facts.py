"""A user's facts."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.facts import Fact, FactQuery
from turnkeep_services import dating, paging
from turnkeep_services.reading import channels
from turnkeep_services.runtime import Runtime


def listed(runtime: Runtime, name: str, query: FactQuery) -> Page[Fact]:
    """In the order they were learned."""
    user = ids.user_id(name)
    (after,) = paging.position(query.cursor, 0)
    statuses = None if query.status == "all" else [query.status] if query.status else ["current", "disputed"]
    with runtime.db.read(user=user) as tx:
        rows = tx.rows(
            "facts.page",
            **query.model_dump(include={"entity", "kind", "domain", "tag", "min_confidence", "newest_first"}),
            statuses=statuses,
            channel=channels.only(user, query.channel),
            turn=query.turn and ids.turn_id(user, query.turn),
            after=after,
            limit=query.limit + 1,
        )
    return paging.page(Fact, [in_local_time(row) for row in rows], query, "number")


def in_local_time(row: Row) -> Row:
    """Each date in the time zone of whoever said it."""
    offset = row["utc_offset"] if row["ended_utc_offset"] is None else row["ended_utc_offset"]
    ended_at = row["ended_at"] and dating.local(row["ended_at"], offset)
    return row | {"occurred_at": dating.local(row["occurred_at"], row["utc_offset"]), "ended_at": ended_at}


def by_ids(tx: Transaction, facts: Iterable[UUID]) -> dict[UUID, Row]:
    return {row["id"]: in_local_time(row) for row in tx.rows("facts.by_ids", ids=list(facts))}


def find(tx: Transaction, fact: UUID) -> Row:
    for row in by_ids(tx, tx.column("facts.successor", id=fact)).values():
        return row
    raise NotFound("This user has no such fact.")


def get(runtime: Runtime, name: str, fact: UUID) -> Fact:
    with runtime.db.read(user=ids.user_id(name)) as tx:
        return Fact.model_validate(find(tx, fact))
