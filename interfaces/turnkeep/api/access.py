"""Who is calling, and whether they may. Every route but the health checks takes one of these."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool

from turnkeep.api import channel_limits, paths
from turnkeep.transport import DOOR_HEADER
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.errors import Unauthorized
from turnkeep_schemas.keys import Scope
from turnkeep_schemas.turns import Door
from turnkeep_services.core import audit
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import expiry
from turnkeep_services.operations import api_keys

_DOORS: dict[str, Door] = {"cli": "cli", "mcp": "mcp"}
_bearer = HTTPBearer(auto_error=False, description="An API key. `turnkeep env` prints the root key.")


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Services = Annotated[Runtime, Depends(_runtime)]
_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


async def authenticate_key(runtime: Runtime, key: str | None) -> api_keys.Grant:
    if not key:
        raise Unauthorized("Send a key as `Authorization: Bearer KEY`.")
    return api_keys.root_grant(runtime, key) or await run_in_threadpool(api_keys.find_grant, runtime, key)


def read_key(request: Request) -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


async def _anyone(request: Request, runtime: Services, sent: _Credentials) -> api_keys.Grant:
    """The gate has checked the key already, for every route under /v1."""
    grant: api_keys.Grant | None = getattr(request.state, "grant", None)
    return grant or await authenticate_key(runtime, sent.credentials if sent else None)


def _needs(scope: Scope, audited: bool = False, expires: bool = True) -> Callable[..., Awaitable[Origin]]:
    async def caller(request: Request, runtime: Services, sent: _Credentials) -> Origin:
        grant = await _anyone(request, runtime, sent)
        # What was said in one channel is not for everyone, however plainly it describes.
        in_a_channel = set(request.query_params.getlist("channel")) - {GLOBAL_CHANNEL}
        grant.require("read" if scope == "public" and in_a_channel else scope, user := paths.read_name(request, "user"))
        door = _DOORS.get(request.headers.get(DOOR_HEADER, ""), "http")
        origin = Origin(door, grant.name, tuple(grant.channels) if grant.channels else None)
        if origin.channels:
            await run_in_threadpool(channel_limits.check_route, runtime, request, user, origin)
        if user and scope in ("public", "read") and expires:
            await run_in_threadpool(expiry.trash_expired_turns, runtime, ids.user_id(user))
        if runtime.settings_are_stale:
            await run_in_threadpool(runtime.refresh_settings)
        if audited and runtime.settings.audit_level in ("reads", "verbose"):
            await run_in_threadpool(audit.record_read, runtime, user, origin, "read", route=request.scope["route"].name)
        return origin

    return caller


AnyKey = Annotated[api_keys.Grant, Depends(_anyone)]
Visitor = Annotated[Origin, Depends(_needs("public", audited=True))]
Reader = Annotated[Origin, Depends(_needs("read", audited=True))]
QuietReader = Annotated[Origin, Depends(_needs("read"))]
"""For a route that reads no memory, or whose service writes a more telling audit row."""
Searcher = Annotated[Origin, Depends(_needs("read", expires=False))]
"""For a route that may read several users. It sees to their expired turns itself."""
Writer = Annotated[Origin, Depends(_needs("write"))]
Admin = Annotated[Origin, Depends(_needs("admin"))]
