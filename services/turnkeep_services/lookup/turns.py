"""A user's turns."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.rows import TurnDetailsRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.turns import StoredTurn, TurnQuery
from turnkeep_services.core import paging
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import date_wording
from turnkeep_services.lookup import channels


def list_turns(runtime: Runtime, name: str, query: TurnQuery) -> Page[StoredTurn]:
    """In order of `at`, `seq`, then acceptance."""
    user = ids.user_id(name)
    at, position, number = paging.read_cursor(query.cursor, paging.EARLIEST, 0, 0)
    with runtime.db.autocommit(user=user) as tx:
        rows = tx.rows(
            queries.turns.page,
            conversation=query.conversation and ids.conversation_id(user, query.conversation),
            channel=channels.filter_id(user, query.channel),
            trashed=query.trashed,
            metadata=query.metadata,
            at=at,
            position=position,
            number=number,
            limit=query.limit + 1,
        )
    return paging.make_page(StoredTurn, [_in_local_time(row) for row in rows], query, "at", "position", "number")


def get_turn(runtime: Runtime, name: str, turn: str) -> StoredTurn:
    with runtime.db.autocommit(user=(user := ids.user_id(name))) as tx:
        for row in by_ids(tx, [ids.turn_id(user, turn)]):
            return StoredTurn.model_validate(row)
    raise NotFound("This user has no such turn, or it is in the trash.")


def by_ids(tx: Transaction, turns: Iterable[UUID]) -> list[TurnDetailsRow]:
    """In the order they were said, without those in the trash."""
    return [_in_local_time(row) for row in tx.rows(queries.turns.by_ids, ids=list(turns))]


def _in_local_time(row: TurnDetailsRow) -> TurnDetailsRow:
    return row | {"at": date_wording.to_local_time(row["at"], row["utc_offset"])}
