"""A user's turns."""

from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.turns import StoredTurn, TurnQuery
from turnkeep_services import dating, paging
from turnkeep_services.runtime import Runtime


def listed(runtime: Runtime, name: str, query: TurnQuery) -> Page[StoredTurn]:
    """In order of `at`, `seq`, then acceptance."""
    user = ids.user_id(name)
    at, position, number = paging.position(query.cursor, paging.EARLIEST, 0, 0)
    with runtime.db.read(user=user) as tx:
        rows = tx.rows(
            "turns.page",
            conversation=query.conversation and ids.conversation_id(user, query.conversation),
            channel=query.channel and ids.channel_id(user, query.channel),
            trashed=query.trashed,
            at=at,
            position=position,
            number=number,
            limit=query.limit + 1,
        )
    for row in rows:
        row["at"] = dating.local(row["at"], row["utc_offset"])
    return paging.page(StoredTurn, rows, query, "at", "position", "number")
