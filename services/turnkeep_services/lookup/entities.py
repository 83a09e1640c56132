"""A user's entities."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.entities import ListedEntityRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL, Page
from turnkeep_schemas.entities import Entity, EntityQuery
from turnkeep_schemas.errors import NotFound
from turnkeep_services.core import paging
from turnkeep_services.core.change import scope
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime


@masked
def list_entities(runtime: Runtime, name: str, query: EntityQuery) -> Page[Entity]:
    user = ids.user_id(name)
    (after,) = paging.read_cursor(query.cursor, 0)
    with runtime.db.autocommit(**scope(user)) as tx:
        channel = ids.channel_id(user, query.channel)
        filters = {"ids": None, "type": query.type, "trashed": query.trashed}
        rows = tx.rows(queries.entities.page, **filters, channel=channel, after=after, limit=query.limit + 1)
    return paging.make_page(Entity, rows, query, "number")


def by_ids(tx: Transaction, entities: Iterable[UUID], channel: str = GLOBAL_CHANNEL) -> dict[UUID, ListedEntityRow]:
    view = ids.channel_id(tx.defaults["user"], channel)
    rows = tx.rows(
        queries.entities.page, ids=list(entities), type=None, trashed=None, channel=view, after=0, limit=None
    )
    return {row["id"]: row for row in rows}


def find_entity(tx: Transaction, entity: UUID, channel: str = GLOBAL_CHANNEL) -> ListedEntityRow:
    """The id of an entity that was merged away finds the one that took it in."""
    for row in by_ids(tx, tx.column(queries.entities.successor, id=entity), channel).values():
        return row
    raise NotFound("This user has no such entity.")


@masked
def get_entity(runtime: Runtime, name: str, entity: UUID, channel: str = GLOBAL_CHANNEL) -> Entity:
    with runtime.db.autocommit(**scope(ids.user_id(name))) as tx:
        return Entity.model_validate(find_entity(tx, entity, channel))
