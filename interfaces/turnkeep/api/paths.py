"""Lets a name with a slash in it be one segment of a path."""

from typing import Annotated, Any
from urllib.parse import unquote_to_bytes

from fastapi import Path, Request
from pydantic import BeforeValidator
from starlette.types import ASGIApp, Receive, Scope, Send

from turnkeep_schemas.base import Name, as_name


def _decoded(segment: bytes) -> str:
    raw = unquote_to_bytes(segment)
    try:
        return raw.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return raw.decode(errors="surrogateescape")


class KeepEncodedSlashes:
    """The server decodes %2F before routing. This routes on a path in which `/` and `%` stay escaped."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and b"%" in (raw := scope.get("raw_path") or b""):
            segments = (_decoded(part).replace("%", "%25").replace("/", "%2F") for part in raw.split(b"/"))
            scope = {**scope, "path": "/".join(segments)}
        await self._app(scope, receive, send)


def _unescaped(value: Any) -> Any:
    return value.replace("%2F", "/").replace("%25", "%") if isinstance(value, str) else value


PathName = Annotated[Name, BeforeValidator(_unescaped), Path()]


def read_name(request: Request, part: str) -> str | None:
    """Read a name in the path, before the route has validated it."""
    name: str | None = as_name(_unescaped(request.path_params.get(part)))
    return name
