"""The operations that a chat loop needs, and how they go on without the service."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Unpack
from uuid import uuid4

from pydantic import BaseModel

from turnkeep.client.calls import Call, Result, Steps, operation, send_with_retries, validate_fields
from turnkeep.client.messages import Message, convert_to_turns
from turnkeep.client.parameters import ContextOptions, FactOptions, RecallOptions, TurnOptions
from turnkeep.transport import user_path
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.context import Context, ContextRequest
from turnkeep_schemas.errors import Overloaded, TurnkeepError, Unavailable
from turnkeep_schemas.facts import NewFact, Remembered
from turnkeep_schemas.overview import Synopsis
from turnkeep_schemas.recall import Recalled, RecallRequest
from turnkeep_schemas.turns import Accepted

_BEST_EFFORT_SECONDS = 3.0
_REST_SECONDS = 5.0
_MOST_HELD = 1000

log = logging.getLogger("turnkeep")


class Chatting:
    def __init__(self, url: str, retries: int, best_effort: bool) -> None:
        self._url, self._retries, self._best_effort = url, retries, best_effort
        self._held: deque[Call] = deque()
        self._sending = threading.Lock()
        self._resting_until = 0.0

    @property
    def unsent(self) -> int:
        """Calls to `publish` and `remember` that best-effort mode still holds."""
        return len(self._held)

    def _prepare_fields(self, model: Callable[..., BaseModel], fields: Mapping[str, object]) -> dict[str, Any]:
        """Turn a caller's fields into those that are sent. Bad ones are refused before any request is made."""
        return validate_fields(model, fields)

    def _exchange(self, call: Call, shape: type[Result]) -> Steps[Result]:
        return send_with_retries(call, shape, self._retries, self._url)

    def _if_there(self, call: Call, shape: type[Result]) -> Steps[Result | None]:
        """In best-effort mode: one short try, and none at all just after a failure."""
        if not self._best_effort:
            return (yield from self._exchange(call, shape))
        if time.monotonic() < self._resting_until:
            return None
        try:
            brief = call if call.query.get("wait") else replace(call, timeout=_BEST_EFFORT_SECONDS)
            return (yield from send_with_retries(brief, shape, 0, self._url))
        except TurnkeepError as error:
            if not isinstance(error, Overloaded | Unavailable) and error.status < 500:
                raise
            log.warning("Going on without memory: %s", error)
            self._resting_until = time.monotonic() + _REST_SECONDS
            return None

    def _send_held(self) -> Steps[None]:
        if not self._sending.acquire(blocking=False):
            return
        try:
            while self._held:
                try:
                    if not (yield from self._if_there(self._held[0], Accepted)):
                        return
                except TurnkeepError as error:
                    log.error("Turns that were held back have been refused: %s", error)
                self._held.popleft()
        finally:
            self._sending.release()

    def _write(self, call: Call, shape: type[Result], turns: list[dict[str, Any]]) -> Steps[Result | None]:
        """What cannot be sent is held, with the time at which it was said, and goes first once the service is back."""
        yield from self._send_held()
        if not self._held and (reply := (yield from self._if_there(call, shape))):
            return reply
        if len(self._held) >= _MOST_HELD:
            log.error("Turns are lost: %d calls are held back already.", _MOST_HELD)
            return None
        for turn in turns:
            turn["at"] = turn.get("at") or datetime.now(UTC)
        self._held.append(replace(call, query={}))
        return None

    @operation
    def publish(
        self,
        user: str,
        messages: Message | Iterable[Message],
        *,
        transcript: bool = False,
        wait: bool = False,
        **shared: Unpack[TurnOptions],
    ) -> Steps[Accepted]:
        """Remember a text, a message or a list of them.

        With `transcript`, the list is the whole conversation so far, and only its new tail is added. With `wait`, it
        returns once facts and summaries are written.
        """
        turns = convert_to_turns(messages, shared, transcript)
        call = Call("POST", user_path(user, "/turns"), {"turns": turns, "transcript": transcript}, {"wait": wait}, True)
        return (yield from self._write(call, Accepted, turns)) or Accepted(ids=[], accepted=0, duplicates=0)

    @operation
    def remember(
        self, user: str, text: str, *, wait: bool = False, **details: Unpack[FactOptions]
    ) -> Steps[Remembered]:
        """Remember one fact directly."""
        fact = self._prepare_fields(NewFact, {"text": text, **details})
        fact["id"] = fact.get("id") or (None if fact.get("at") else str(uuid4()))
        call = Call("POST", user_path(user, "/facts"), fact, {"wait": wait}, True)
        return (yield from self._write(call, Remembered, [fact])) or Remembered(ids=[], accepted=0, duplicates=0)

    @operation
    def recall(self, user: str, query: str, **options: Unpack[RecallOptions]) -> Steps[Recalled]:
        """The memories that best answer a question. The result's `context` is ready for a prompt."""
        request = self._prepare_fields(RecallRequest, {"query": query, **options})
        call = Call("POST", user_path(user, "/recall"), request, {}, True)
        yield from self._send_held()
        found = yield from self._if_there(call, Recalled)
        return found or Recalled(question_class="none", items=[], context="", degraded=["turnkeep"])

    @operation
    def get_context(self, user: str, query: str | None = None, **options: Unpack[ContextOptions]) -> Steps[Context]:
        """The block for the prompt that answers this message. Without one, the block for a conversation's start."""
        request = self._prepare_fields(ContextRequest, {"query": query, **options})
        call = Call("POST", user_path(user, "/context"), request, {}, True)
        yield from self._send_held()
        found = yield from self._if_there(call, Context)
        return found or Context(context="", stable="", facts=[], degraded=["turnkeep"])

    @operation
    def get_synopsis(
        self, user: str, *, channel: str = GLOBAL_CHANNEL, max_tokens: int | None = None
    ) -> Steps[Synopsis]:
        """The user in a few lines, for the top of a prompt."""
        call = Call("GET", user_path(user, "/synopsis"), None, {"channel": channel, "max_tokens": max_tokens}, True)
        found = yield from self._if_there(call, Synopsis)
        return found or Synopsis(text="", context="", facts=[], written_at=datetime.now(UTC))

    @operation
    def flush(self) -> Steps[int]:
        """Try now to send what best-effort mode holds. Returns how many calls are still held."""
        self._resting_until = 0
        yield from self._send_held()
        return self.unsent
