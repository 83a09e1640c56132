"""A user's conversations and channels."""

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.conversations import Channel, ChannelEdit, Conversation, ConversationEdit
from turnkeep_schemas.errors import Conflict, InvalidInput
from turnkeep_schemas.turns import DEFAULT_CONVERSATION
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.intake.accept import MEMORY_IS_LOCKED
from turnkeep_services.lookup.conversations import find_conversation


def set_conversation(
    runtime: Runtime, name: str, conversation: str, wanted: ConversationEdit, origin: Origin
) -> Conversation:
    if conversation == DEFAULT_CONVERSATION and not wanted.memory:
        raise InvalidInput.at("id", "memory can only be switched off for a named conversation")
    with changing(runtime, ids.user_id(name), origin, register=name, close_intake=True) as change:
        tx, key = change.tx, ids.conversation_id(change.user, conversation)
        if not tx.run(queries.conversations.set_memory, id=key, name=conversation, memory=wanted.memory):
            raise Conflict(f"Memory {MEMORY_IS_LOCKED}.")
        change.trail.add("conversation.edited", conversation=key, memory=wanted.memory)
        found = find_conversation(tx, key)
    if not found:
        raise Conflict("That conversation is in the trash.")
    return found


def list_channels(runtime: Runtime, name: str) -> list[Channel]:
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return [Channel.model_validate(row) for row in tx.rows(queries.conversations.channels)]


def set_channel(runtime: Runtime, name: str, channel: str, wanted: ChannelEdit, origin: Origin) -> Channel:
    """It need not have a turn yet."""
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        change.tx.run(
            queries.conversations.set_promotes, channel=(key := change.channel(channel)), promotes=wanted.promotes
        )
        change.trail.add("channel.edited", channel=key, promotes=wanted.promotes)
    return next(found for found in list_channels(runtime, name) if found.name == channel)
