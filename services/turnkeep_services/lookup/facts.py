"""A user's facts."""

from collections.abc import Iterable
from datetime import datetime
from typing import TypedDict, TypeVar
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, Page
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.facts import Fact, FactQuery, Remembered
from turnkeep_schemas.turns import Accepted
from turnkeep_services.core import paging
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import date_wording
from turnkeep_services.lookup import channels, entity_views


class _FactDates(TypedDict):
    occurred_at: datetime
    utc_offset: int
    ended_at: datetime | None
    ended_utc_offset: int | None


Dated = TypeVar("Dated", bound=_FactDates)


def list_facts(runtime: Runtime, name: str, query: FactQuery, view: str | None = None) -> Page[Fact]:
    """In the order they were learned. Subjects have their names in the channel `view`, or else in the query's."""
    user = ids.user_id(name)
    (after,) = paging.read_cursor(query.cursor, 0)
    statuses = None if query.status == "all" else [query.status] if query.status else ["current", "disputed"]
    with runtime.db.autocommit(user=user) as tx:
        rows = tx.rows(
            queries.facts.page,
            **query.model_dump(
                include={"entity", "kind", "domain", "tag", "metadata", "min_confidence", "newest_first"}
            ),
            statuses=statuses,
            channel=channels.filter_id(user, query.channel),
            turn=query.turn and ids.turn_id(user, query.turn),
            after=after,
            limit=query.limit + 1,
        )
        entity_views.rename_subjects(tx, rows, view or query.channel or ALL_CHANNELS)
    return paging.make_page(Fact, [in_local_time(row) for row in rows], query, "number")


def describe_remembered(runtime: Runtime, name: str, accepted: Accepted, channel: str) -> Remembered:
    """The fact that was given directly, with the facts that it outdates."""
    found = list_facts(runtime, name, FactQuery(status="all", turn=accepted.ids[0]), channel).items
    if not found:
        return Remembered(**dict(accepted))
    with runtime.db.snapshot(user=ids.user_id(name)) as tx:
        keys = tx.column(queries.facts.outdated_by, id=found[0].id)
        rows = by_ids(tx, keys)
        entity_views.rename_subjects(tx, rows.values(), channel)
    outdated = [Fact.model_validate(rows[key]) for key in keys]
    return Remembered(
        **dict(accepted),
        fact=found[0],
        superseded=[fact for fact in outdated if fact.superseded_by],
        maybe_superseded=[fact for fact in outdated if fact.maybe_superseded_by],
    )


def in_local_time(row: Dated) -> Dated:
    """Put each of the row's dates in the time zone of whoever said it, and return the row."""
    row["occurred_at"] = date_wording.to_local_time(row["occurred_at"], row["utc_offset"])
    if ended_at := row["ended_at"]:
        offset = row["utc_offset"] if row["ended_utc_offset"] is None else row["ended_utc_offset"]
        row["ended_at"] = date_wording.to_local_time(ended_at, offset)
    return row


def by_ids(tx: Transaction, facts: Iterable[UUID]) -> dict[UUID, WeighedFactRow]:
    return {row["id"]: in_local_time(row) for row in tx.rows(queries.facts.by_ids, ids=list(facts))}


def find_fact(tx: Transaction, fact: UUID) -> WeighedFactRow:
    for row in by_ids(tx, tx.column(queries.facts.successor, id=fact)).values():
        return row
    raise NotFound("This user has no such fact.")


def get_fact(runtime: Runtime, name: str, fact: UUID) -> Fact:
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return Fact.model_validate(find_fact(tx, fact))
