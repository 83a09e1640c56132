"""The users that have something stored."""

from collections.abc import Iterator
from uuid import UUID

from turnkeep_schemas.base import Page, Paging
from turnkeep_schemas.operations import KnownUser
from turnkeep_services import paging
from turnkeep_services.runtime import Runtime


def pages(runtime: Runtime, size: int) -> Iterator[list[UUID]]:
    after = None
    while True:
        with runtime.db.read() as tx:
            page = tx.column("users.page", after=after, limit=size)
        if not page:
            return
        yield page
        after = page[-1]


def everyone(runtime: Runtime) -> Iterator[UUID]:
    return (user for page in pages(runtime, 1000) for user in page)


def listed(runtime: Runtime, query: Paging) -> Page[KnownUser]:
    (after,) = paging.position(query.cursor, paging.FIRST_ID)
    with runtime.db.read() as tx:
        return paging.page(KnownUser, tx.rows("users.page", after=after, limit=query.limit + 1), query, "id")
