"""Publishing straight to Redis, with no API in between."""

import json
from collections.abc import Iterable
from typing import Self, Unpack

from turnkeep.client.messages import Message, convert_to_turns
from turnkeep.client.parameters import TurnOptions
from turnkeep_schemas.errors import SetupError


class Producer:
    """A turn is accepted once `publish` returns. It needs only the right to XADD."""

    def __init__(self, redis_url: str | None = None, *, timeout: float = 10) -> None:
        """Without `redis_url`: TURNKEEP_REDIS_URL, or else the local stack."""
        from turnkeep_infra import redis_store
        from turnkeep_infra.stack.home import load_settings
        from turnkeep_infra.stream import TurnStream

        if not (url := redis_url or load_settings().redis_url):
            raise SetupError("No Redis is set. Run `turnkeep up`, or set TURNKEEP_REDIS_URL.")
        self._redis = redis_store.connect(url, timeout)
        self._stream = TurnStream(self._redis)

    def publish(self, user: str, messages: Message | Iterable[Message], **shared: Unpack[TurnOptions]) -> None:
        """Turns are checked here, so that a bad one is an error now and not a dead letter later."""
        self._stream.publish([json.dumps(turn | {"user": user}) for turn in convert_to_turns(messages, shared, False)])

    def close(self) -> None:
        self._redis.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
