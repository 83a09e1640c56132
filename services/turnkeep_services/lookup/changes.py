"""What has happened to a user's facts. Only ids are recorded, so a fact's words are read when they are asked for."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.changes import FactChangeRow
from turnkeep_infra.postgres.statements import Query
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS
from turnkeep_schemas.changes import ChangeQuery, FactChange, FactChanges
from turnkeep_services.core import paging
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import channels, entity_views, facts


def list_changes(runtime: Runtime, name: str, query: ChangeQuery) -> FactChanges:
    with runtime.db.snapshot(**scope(ids.user_id(name))) as tx:
        return _load_page(tx, queries.changes.page, query)


def list_history(runtime: Runtime, name: str, fact: UUID, query: ChangeQuery) -> FactChanges:
    """List the changes of a fact, of those that it replaced, and of those that replaced it."""
    with runtime.db.snapshot(**scope(ids.user_id(name))) as tx:
        return _load_page(tx, queries.changes.of_lineage, query, facts.find_fact(tx, fact)["id"])


def _load_page(
    tx: Transaction, statement: Query[FactChangeRow], query: ChangeQuery, fact: UUID | None = None
) -> FactChanges:
    (after,) = paging.read_cursor(query.cursor, 0)
    channel = channels.filter_id(tx.defaults["user"], query.channel)
    rows = tx.rows(statement, id=fact, channel=channel, after=after, limit=query.limit + 1)
    shown = rows[: query.limit]
    present = facts.by_ids(tx, {row["fact_id"] for row in shown})
    entity_views.rename_subjects(tx, present.values(), query.channel or ALL_CHANNELS)
    cursor = paging.write_cursor(shown[-1]["number"] if shown else after)
    return FactChanges(
        items=[FactChange.model_validate({**row, "fact": present.get(row["fact_id"])}) for row in shown],
        next=cursor if len(rows) > len(shown) else None,
        cursor=cursor,
    )
