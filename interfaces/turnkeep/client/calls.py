"""A request as a value, retries, and the descriptor that gives an operation to both clients."""

import functools
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import httpx
from pydantic import BaseModel, TypeAdapter, ValidationError

from turnkeep.transport import decode_reply, make_no_answer_error, raise_problem
from turnkeep_schemas.errors import InvalidInput, Overloaded, Unavailable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 10.0


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    body: object = None
    query: Mapping[str, object] = field(default_factory=dict)
    repeatable: bool = False
    """Sending it twice does no more than sending it once."""
    timeout: float | None = None


Answer = httpx.Response | httpx.TransportError | None
"""What comes of a step: None after a wait."""

Steps = Generator[Call | float, Any, Result]
"""Yields a call, and is sent its response or its transport error; or yields seconds to wait."""


def validate_fields(model: Callable[..., BaseModel], fields: Mapping[str, object]) -> dict[str, Any]:
    """Check fields against a request model, and return them as JSON's values.

    Only what the caller set is returned, so that the service's defaults apply.
    """
    try:
        request = model(**fields)
    except ValidationError as error:
        raise InvalidInput.from_validation(error.errors()) from None
    return request.model_dump(mode="json", exclude_unset=True)


_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)


def send_with_retries(call: Call, shape: type[Result], retries: int, url: str) -> Steps[Result]:
    """Send a call and parse its reply. A request that may have arrived is sent again only if it is repeatable."""
    attempt = 0
    while True:
        reply: httpx.Response | httpx.TransportError = yield call
        try:
            if isinstance(reply, httpx.TransportError):
                raise make_no_answer_error(url, reply)
            raise_problem(reply)
        except (Unavailable, Overloaded) as error:
            refused = isinstance(error, Overloaded) or isinstance(reply, httpx.ConnectError | httpx.ConnectTimeout)
            if attempt >= retries or not (call.repeatable or refused):
                raise
            pause = error.retry_after if isinstance(error, Overloaded) else None
            yield min(_LONGEST_PAUSE, pause or _FIRST_PAUSE * 2**attempt * random.uniform(1, 2))
            attempt += 1
        else:
            result: Result = _adapter(shape).validate_python(decode_reply(reply))
            return result


class SyncSender(ABC):
    """The base of `Client`, on which an operation is a plain method."""

    @abstractmethod
    def _send(self, step: Call | float) -> Answer:
        """Send a call, or wait for this many seconds."""

    def _make_method(self, begin: Callable[..., Steps[Result]]) -> Callable[..., Result]:
        def method(*args: Any, **kwargs: Any) -> Result:
            answer = None
            with closing(begin(*args, **kwargs)) as steps:
                while True:
                    try:
                        step = steps.send(answer)
                    except StopIteration as end:
                        result: Result = end.value
                        return result
                    answer = self._send(step)

        return method


class AsyncSender(ABC):
    """The base of `AsyncClient`, on which an operation is a coroutine method."""

    @abstractmethod
    async def _send(self, step: Call | float) -> Answer:
        """Send a call, or wait for this many seconds."""

    def _make_method(self, begin: Callable[..., Steps[Result]]) -> Callable[..., Coroutine[Any, Any, Result]]:
        async def method(*args: Any, **kwargs: Any) -> Result:
            answer = None
            with closing(begin(*args, **kwargs)) as steps:
                while True:
                    try:
                        step = steps.send(answer)
                    except StopIteration as end:
                        result: Result = end.value
                        return result
                    answer = await self._send(step)

        return method


class operation(Generic[Arguments, Result]):
    """A method of `Client`, and a coroutine method of `AsyncClient`."""

    def __init__(self, steps: Callable[Concatenate[Any, Arguments], Steps[Result]]) -> None:
        self.steps = steps
        self.__doc__ = steps.__doc__

    @overload
    def __get__(self, client: None, owner: type) -> Self: ...
    @overload
    def __get__(self, client: SyncSender, owner: type) -> Callable[Arguments, Result]: ...
    @overload
    def __get__(self, client: AsyncSender, owner: type) -> Callable[Arguments, Coroutine[Any, Any, Result]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        if client is None:
            return self
        method = client._make_method(functools.partial(self.steps, client))
        method.__doc__ = self.__doc__
        return method
