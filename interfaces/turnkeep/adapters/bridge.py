"""What every adapter does: fetch the block for a prompt, and publish what was said. Neither fails in an outage."""

import atexit
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypedDict, Unpack

from turnkeep.client.clients import Client
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.turns import DEFAULT_CONVERSATION, MAX_CONTENT_CHARS


class AdapterOptions(TypedDict, total=False):
    client: Client
    """Default: one that is shared by all adapters. Give your own `best_effort=True`, or an outage stops the agent."""
    channel: str
    max_tokens: int
    """The most that the block may take."""
    other_users: list[str]
    """More memories to draw on, such as a team's."""
    metadata: dict[str, Any]
    """Put on every turn."""


@cache
def get_shared_client() -> Client:
    client = Client(best_effort=True)
    atexit.register(client.close)
    return client


def name_message(*parts: object) -> str:
    """Derive a turn's id, so that a message that is published twice is stored once."""
    return str(ids.derive("message of an adapter", *parts))


class Bridge:
    """Its methods block. Async code runs them in a thread, since frameworks may use a new event loop for each call."""

    def __init__(self, **options: Unpack[AdapterOptions]) -> None:
        self._options = options
        self.client = options.get("client") or get_shared_client()
        self.channel = options.get("channel", GLOBAL_CHANNEL)

    def fetch_context(self, user: str, query: str | None, conversation: str | None) -> str:
        return self.client.get_context(
            user,
            query[:MAX_CONTENT_CHARS] if query else None,
            conversation=conversation,
            channel=self.channel,
            max_tokens=self._options.get("max_tokens"),
            other_users=self._options.get("other_users", []),
        ).context

    def publish(self, user: str, messages: Iterable[Mapping[str, Any]], conversation: str | None) -> None:
        if turns := list(map(_cut_to_the_limit, messages)):
            self.client.publish(
                user,
                turns,
                conversation=conversation or DEFAULT_CONVERSATION,
                channel=self.channel,
                metadata=self._options.get("metadata", {}),
            )


def _cut_to_the_limit(message: Mapping[str, Any]) -> Mapping[str, Any]:
    content = message.get("content")
    return {**message, "content": content[:MAX_CONTENT_CHARS]} if isinstance(content, str) else message
