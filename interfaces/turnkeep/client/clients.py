"""The two clients, which differ only in how they send and wait."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Any, Protocol, Self, TypeVar

import httpx

from turnkeep.client.calls import Answer, Arguments, AsyncSender, Call, SyncSender
from turnkeep.client.chatting import log
from turnkeep.client.discovery import find_service
from turnkeep.client.operations import Operations
from turnkeep.transport import build_http_options, encode_body, encode_query
from turnkeep_schemas.turns import Door

Item = TypeVar("Item")


class Listing(Protocol[Item]):
    """One page of a list."""

    items: list[Item]
    next: str | None


class _Configured(Operations, ABC):
    _door: Door = "http"

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = 90,
        retries: int = 4,
        best_effort: bool = False,
    ) -> None:
        """Without `url` and `api_key`: TURNKEEP_URL and TURNKEEP_API_KEY, or else the local stack.

        With `best_effort`, a chat goes on while the service is away: `recall` and `get_synopsis` come back empty, and
        `publish` and `remember` are held in this process and sent later.
        """
        if not url or not api_key:
            url, api_key = find_service(url, api_key)
        self._connect(build_http_options(url, api_key, self._door, timeout))
        super().__init__(url or "", retries, best_effort)

    @abstractmethod
    def _connect(self, options: dict[str, Any]) -> None: ...

    @staticmethod
    def _request(http: httpx.Client | httpx.AsyncClient, call: Call) -> httpx.Request:
        timeout = call.timeout or http.timeout
        return http.build_request(
            call.method, call.path, content=encode_body(call.body), params=encode_query(call.query), timeout=timeout
        )

    def _closed(self) -> None:
        if self.unsent:
            log.error("Turns are lost: the client was closed with %d calls held back.", self.unsent)


class Client(_Configured, SyncSender):
    """Turnkeep's API. One client can be shared by threads."""

    def _connect(self, options: dict[str, Any]) -> None:
        self._http = httpx.Client(**options)

    def _send(self, step: Call | float) -> Answer:
        if not isinstance(step, Call):
            time.sleep(step)
            return None
        try:
            return self._http.send(self._request(self._http, step))
        except httpx.TransportError as error:
            return error

    def each(
        self, listing: Callable[Arguments, Listing[Item]], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Iterator[Item]:
        """The items of every page: `client.each(client.list_facts, "ana")`."""
        while True:
            yield from (page := listing(*args, **kwargs)).items
            if not page.next:
                return
            kwargs["cursor"] = page.next

    def close(self) -> None:
        self.flush()
        self._closed()
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Configured, AsyncSender):
    """The same operations as `Client`, as coroutines."""

    def _connect(self, options: dict[str, Any]) -> None:
        self._http = httpx.AsyncClient(**options)

    async def _send(self, step: Call | float) -> Answer:
        if not isinstance(step, Call):
            await asyncio.sleep(step)
            return None
        try:
            return await self._http.send(self._request(self._http, step))
        except httpx.TransportError as error:
            return error

    async def each(
        self, listing: Callable[Arguments, Awaitable[Listing[Item]]], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> AsyncIterator[Item]:
        """The items of every page: `async for fact in client.each(client.list_facts, "ana")`."""
        while True:
            for item in (page := await listing(*args, **kwargs)).items:
                yield item
            if not page.next:
                return
            kwargs["cursor"] = page.next

    async def close(self) -> None:
        await self.flush()
        self._closed()
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
