"""Who is calling, and whether they may."""

import hmac
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from turnkeep.api import paths
from turnkeep.transport import DOOR_HEADER
from turnkeep_schemas.errors import Unauthorized
from turnkeep_services import audit
from turnkeep_services.audit import Origin
from turnkeep_services.runtime import Runtime

_bearer = HTTPBearer(auto_error=False, description="An API key. `turnkeep env` prints the root key.")


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Services = Annotated[Runtime, Depends(_runtime)]


async def _caller(
    request: Request, runtime: Services, credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Origin:
    if not credentials or not hmac.compare_digest(
        credentials.credentials.encode(), runtime.required("api_key").encode()
    ):
        raise Unauthorized("Send a valid key as `Authorization: Bearer KEY`.")
    return Origin("cli" if request.headers.get(DOOR_HEADER) == "cli" else "http", "root")


def _audited_reader(request: Request, runtime: Services, origin: Annotated[Origin, Depends(_caller)]) -> Origin:
    route = request.scope["route"].name
    # Polling the backlog reads no memory.
    if route != "get_backlog":
        audit.record_read(runtime, paths.user_of(request), origin, "read", route=route)
    return origin


Reader = Annotated[Origin, Depends(_audited_reader)]
Recaller = Annotated[Origin, Depends(_caller)]
"""A reader whose service writes its own, more telling audit row."""
Writer = Annotated[Origin, Depends(_caller)]
Admin = Annotated[Origin, Depends(_caller)]
