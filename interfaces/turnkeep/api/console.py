"""Serves the console's files, and the turn's JSON Schema. Neither holds any memory, so neither needs a key."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI
from starlette.responses import JSONResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from turnkeep_schemas.turns import json_schema

_FILES = Path(__file__).parents[1] / "console"
# Were remembered text ever to become markup, it could still run no script and reach no other host.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; base-uri 'none';"
        " form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def install_console(app: FastAPI) -> None:
    files = _Files(directory=_FILES)

    async def page(request: Any) -> Response:
        return await files.get_response("index.html", request.scope)

    app.add_route("/", page, include_in_schema=False)
    app.add_route("/turn.schema.json", lambda _: JSONResponse(json_schema()), include_in_schema=False)
    app.mount("/console", files)
