"""What a request passes before its body is read: its key is checked, and it waits its turn among its user's."""

import asyncio
from collections.abc import Callable
from contextvars import ContextVar
from weakref import WeakValueDictionary

from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turnkeep.api import access, problems
from turnkeep_schemas.errors import TooLarge, TurnkeepError

# Requests that wait for one user's lock or index hold a thread and a connection, and others need those too.
_MOST_AT_ONCE = 4
_USERS = "/v1/users/"

_leave: ContextVar[Callable[[], None]] = ContextVar("leave")


def leave_gate() -> None:
    """Let the user's next request in, since this one will only wait from here on."""
    _leave.get(lambda: None)()


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._places: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        try:
            request.state.grant = await access.authenticate_key(request.app.state.runtime, access.read_key(request))
        except TurnkeepError as error:
            await problems.respond_to_error(error)(scope, receive, send)
            return
        if scope["path"].startswith(_USERS):
            user = scope["path"].removeprefix(_USERS).partition("/")[0]
            await self._take_turn((request.state.grant.name, user), scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _take_turn(self, caller: object, scope: Scope, receive: Receive, send: Send) -> None:
        places = self._places.setdefault((asyncio.get_running_loop(), caller), asyncio.Semaphore(_MOST_AT_ONCE))
        await places.acquire()
        held = [places]

        def leave() -> None:
            if held:
                held.pop().release()

        _leave.set(leave)
        try:
            await self._app(scope, receive, send)
        finally:
            leave()


class TooLargeAsProblem:
    """Starlette refuses an oversized body in plain text. This puts problem details in its place."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_replaced = False

        async def send_or_replace(message: Message) -> None:
            nonlocal is_replaced
            if message.get("status") == 413 and "json" not in Headers(raw=message["headers"]).get("content-type", ""):
                is_replaced = True
                await problems.respond_to_error(TooLarge(problems.TOO_LARGE))(scope, receive, send)
            elif not is_replaced:
                await send(message)

        await self._app(scope, receive, send_or_replace)
