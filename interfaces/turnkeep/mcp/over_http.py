"""MCP over streamable HTTP, at /mcp, or with the key in the path at /mcp/KEY."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx
from fastapi import FastAPI, Request
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from turnkeep.api import access, problems
from turnkeep.mcp import session
from turnkeep_schemas.errors import TurnkeepError
from turnkeep_services.operations import api_keys

_LOCAL_ORIGINS = [
    f"{scheme}://{host}{port}"
    for scheme in ("http", "https")
    for host in ("localhost", "127.0.0.1", "[::1]")
    for port in ("", ":*")
]


class _InProcess(session.McpClient):
    def __init__(self, app: FastAPI, key: str) -> None:
        self._app = app
        super().__init__("http://localhost", key, retries=0)

    def _connect(self, options: dict[str, Any]) -> None:
        super()._connect(options | {"transport": httpx.ASGITransport(self._app, raise_app_exceptions=False)})


class Endpoint:
    """It keeps no session, so any API process can answer any request."""

    def __init__(self, app: FastAPI) -> None:
        self._app = app
        for path in ("/mcp", "/mcp/", "/mcp/{key}"):
            app.router.add_route(path, self, include_in_schema=False)  # type: ignore[arg-type]

    @asynccontextmanager
    async def run_manager(self) -> AsyncIterator[None]:
        from mcp.server.transport_security import TransportSecuritySettings

        from turnkeep.mcp import server

        built = server.build(with_transcripts=False)
        origins = [*_LOCAL_ORIGINS, *self._app.state.runtime.settings.mcp_origins]
        # Any Host will do, since a proxy may give the API any name. A page that rebinds a name fails on its Origin.
        security = TransportSecuritySettings(validate_host=False, allowed_origins=origins)
        built.streamable_http_app(json_response=True, stateless_http=True, transport_security=security)
        self._manager = built.session_manager
        async with self._manager.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, runtime = Request(scope), self._app.state.runtime
        key = request.path_params.get("key") or access.read_key(request)
        try:
            grant = await access.authenticate_key(runtime, key)
            own = (await run_in_threadpool(api_keys.describe_caller, runtime, grant)).user if grant.user_id else None
        except TurnkeepError as error:
            await problems.respond_to_error(error)(scope, receive, send)
            return
        async with _InProcess(self._app, key) as client:
            session.current.set(session.Session(client, request.query_params.get("user") or own))
            await self._manager.handle_request({**scope, "path": "/mcp", "raw_path": b"/mcp"}, receive, send)
