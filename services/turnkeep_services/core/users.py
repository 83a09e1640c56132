"""The users that have something stored."""

from collections.abc import Iterator
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas.base import Page, Paging
from turnkeep_schemas.operations import KnownUser
from turnkeep_services.core import paging
from turnkeep_services.core.runtime import Runtime


def page_ids(runtime: Runtime, size: int) -> Iterator[list[UUID]]:
    after = None
    while True:
        with runtime.db.autocommit() as tx:
            page = [row["id"] for row in tx.rows(queries.users.page, after=after, limit=size)]
        if not page:
            return
        yield page
        after = page[-1]


def all_ids(runtime: Runtime) -> Iterator[UUID]:
    return (user for page in page_ids(runtime, 1000) for user in page)


def list_users(runtime: Runtime, query: Paging) -> Page[KnownUser]:
    (after,) = paging.read_cursor(query.cursor, paging.FIRST_ID)
    with runtime.db.autocommit() as tx:
        return paging.make_page(KnownUser, tx.rows(queries.users.page, after=after, limit=query.limit + 1), query, "id")


def is_closed(runtime: Runtime, user: UUID) -> bool:
    """Whether an import or an erasure holds the user right now."""
    with runtime.db.autocommit(user=user) as tx:
        return not tx.value(queries.users.try_share_intake)
