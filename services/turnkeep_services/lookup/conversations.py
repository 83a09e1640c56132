"""A user's conversations, each with its summary."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.conversations import ListedConversationRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL, Page
from turnkeep_schemas.conversations import Conversation, ConversationQuery, ConversationView
from turnkeep_schemas.errors import NotFound
from turnkeep_services.core import paging
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import channels
from turnkeep_services.lookup.conversation_summaries import load_summaries


def list_conversations(runtime: Runtime, name: str, query: ConversationQuery, origin: Origin) -> Page[Conversation]:
    if query.order == "newest":
        sort_key = ["sorted_at", "key"]
        before, after = paging.read_cursor(query.cursor, paging.LATEST, paging.FIRST_ID)
    else:
        sort_key = ["key"]
        before = paging.EARLIEST
        (after,) = paging.read_cursor(query.cursor, paging.FIRST_ID)
    with channels.read_view(runtime, name, query.channel or GLOBAL_CHANNEL, origin, "conversations") as tx:
        rows = _add_summaries(tx, query.channel, _load_rows(tx, query, before=before, after=after))
    return paging.make_page(Conversation, rows, query, *sort_key)


def get_conversation(
    runtime: Runtime, name: str, conversation: str, view: ConversationView, origin: Origin
) -> Conversation:
    with channels.read_view(runtime, name, view.channel or GLOBAL_CHANNEL, origin, "conversations") as tx:
        found = find_conversation(tx, ids.conversation_id(ids.user_id(name), conversation), view.channel)
    if not found:
        raise NotFound("This user has no such conversation in this channel's view, or it is in the trash.")
    return found


def find_conversation(tx: Transaction, key: UUID, channel: str | None = None) -> Conversation | None:
    for row in _add_summaries(tx, channel, _load_rows(tx, ConversationQuery(channel=channel), only=key)):
        return Conversation.model_validate(row)
    return None


def _load_rows(
    tx: Transaction,
    query: ConversationQuery,
    only: UUID | None = None,
    before: datetime = paging.EARLIEST,
    after: UUID = paging.FIRST_ID,
) -> list[ListedConversationRow]:
    return tx.rows(
        queries.conversations.page,
        channels=channels.ids_seen_from(tx, query.channel or ALL_CHANNELS),
        archived=query.archived,
        newest_first=query.order == "newest",
        only=only,
        earliest=paging.EARLIEST,
        before=before,
        after=after,
        limit=query.limit + 1,
    )


def _add_summaries(
    tx: Transaction, channel: str | None, rows: Sequence[ListedConversationRow]
) -> list[dict[str, object]]:
    summaries = load_summaries(tx, channel or GLOBAL_CHANNEL, [row["key"] for row in rows])
    texts = {summary.id: summary.text for summary in summaries}
    return [{**row, "summary": texts.get(row["key"])} for row in rows]
