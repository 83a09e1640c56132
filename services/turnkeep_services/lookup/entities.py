"""A user's entities, as one channel's view knows them, or with `ALL_CHANNELS`, whole."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.entities import ListedEntityRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, Page
from turnkeep_schemas.entities import Entity, EntityQuery
from turnkeep_schemas.errors import NotFound
from turnkeep_services.core import paging
from turnkeep_services.core.change import scope
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import channels, entity_views


@masked
def list_entities(runtime: Runtime, name: str, query: EntityQuery, channel: str) -> Page[Entity]:
    """List the entities that `channel` knows. It is given apart, since a query that names none means all of them."""
    (after,) = paging.read_cursor(query.cursor, 0)
    filters = {"ids": None, "type": query.type, "trashed": query.trashed}
    shown: list[ListedEntityRow] = []
    with runtime.db.autocommit(**scope(ids.user_id(name))) as tx:
        summaries = _find_summary_channel(tx, channel)
        while len(shown) <= query.limit:
            rows = tx.rows(queries.entities.page, **filters, channel=summaries, after=after, limit=query.limit + 1)
            known = entity_views.restrict_entities(tx, rows, channel)
            shown += [row for row in known if query.type in (None, row["type"], row["base_type"])]
            if len(rows) <= query.limit:
                break
            after = rows[-1]["number"]
    return paging.make_page(Entity, shown, query, "number")


def by_ids(tx: Transaction, entities: Iterable[UUID], channel: str = ALL_CHANNELS) -> dict[UUID, ListedEntityRow]:
    summaries = _find_summary_channel(tx, channel)
    rows = tx.rows(
        queries.entities.page, ids=list(entities), type=None, trashed=None, channel=summaries, after=0, limit=None
    )
    return {row["id"]: row for row in entity_views.restrict_entities(tx, rows, channel)}


def find_entity(tx: Transaction, entity: UUID, channel: str = ALL_CHANNELS) -> ListedEntityRow:
    """The id of an entity that was merged away finds the one that took it in."""
    for row in by_ids(tx, tx.column(queries.entities.successor, id=entity), channel).values():
        return row
    raise NotFound("This user has no such entity.")


@masked
def get_entity(runtime: Runtime, name: str, entity: UUID, channel: str = ALL_CHANNELS) -> Entity:
    with runtime.db.autocommit(**scope(ids.user_id(name))) as tx:
        return Entity.model_validate(find_entity(tx, entity, channel))


def _find_summary_channel(tx: Transaction, channel: str) -> UUID:
    return ids.channel_id(tx.defaults["user"], channels.summary_channel(channel))
