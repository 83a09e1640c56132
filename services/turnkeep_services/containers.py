"""A user's conversations and channels."""

from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.upkeep import Channel, ChannelEdit, Conversation, ConversationQuery
from turnkeep_services import paging
from turnkeep_services.audit import Origin
from turnkeep_services.change import changing
from turnkeep_services.runtime import Runtime


def conversations(runtime: Runtime, name: str, query: ConversationQuery) -> Page[Conversation]:
    (after,) = paging.position(query.cursor, paging.FIRST_ID)
    with runtime.db.read(user=ids.user_id(name)) as tx:
        rows = tx.rows("containers.conversations", archived=query.archived, after=after, limit=query.limit + 1)
    return paging.page(Conversation, rows, query, "key")


def channels(runtime: Runtime, name: str) -> list[Channel]:
    with runtime.db.read(user=ids.user_id(name)) as tx:
        return [Channel.model_validate(row) for row in tx.rows("containers.channels")]


def set_channel(runtime: Runtime, name: str, channel: str, wanted: ChannelEdit, origin: Origin) -> Channel:
    """It need not have a turn yet."""
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        change.tx.run("containers.set_promotes", channel=(key := change.channel(channel)), promotes=wanted.promotes)
        change.trail.add("channel.edited", channel=key, promotes=wanted.promotes)
    return next(found for found in channels(runtime, name) if found.name == channel)
