"""Who is calling, and whether they may. Every route but the health checks takes one of these."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool

from turnkeep.api import paths
from turnkeep.transport import DOOR_HEADER
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.errors import Unauthorized
from turnkeep_schemas.keys import Scope
from turnkeep_services import audit, keys
from turnkeep_services.audit import Origin
from turnkeep_services.runtime import Runtime

_bearer = HTTPBearer(auto_error=False, description="An API key. `turnkeep env` prints the root key.")


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Services = Annotated[Runtime, Depends(_runtime)]
_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


def _needs(scope: Scope, audited: bool = False) -> Callable[..., Awaitable[Origin]]:
    async def caller(request: Request, runtime: Services, sent: _Credentials) -> Origin:
        if not sent:
            raise Unauthorized("Send a key as `Authorization: Bearer KEY`.")
        grant = keys.root(runtime, sent.credentials) or await run_in_threadpool(keys.issued, runtime, sent.credentials)
        # What was said in one channel is not for everyone, however plainly it describes.
        in_a_channel = set(request.query_params.getlist("channel")) - {GLOBAL_CHANNEL}
        grant.require("read" if scope == "public" and in_a_channel else scope, user := paths.user_of(request))
        origin = Origin("cli" if request.headers.get(DOOR_HEADER) == "cli" else "http", grant.name)
        if audited and runtime.settings.audit_level in ("reads", "verbose"):
            await run_in_threadpool(audit.record_read, runtime, user, origin, "read", route=request.scope["route"].name)
        return origin

    return caller


Visitor = Annotated[Origin, Depends(_needs("public", audited=True))]
Reader = Annotated[Origin, Depends(_needs("read", audited=True))]
QuietReader = Annotated[Origin, Depends(_needs("read"))]
"""For a route that reads no memory, or whose service writes a more telling audit row."""
Writer = Annotated[Origin, Depends(_needs("write"))]
Admin = Annotated[Origin, Depends(_needs("admin"))]
