"""Every error as RFC 9457 problem details."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from turnkeep_schemas.base import storable
from turnkeep_schemas.errors import FieldError, InvalidInput, TurnkeepError

MEDIA_TYPE = "application/problem+json"
TOO_LARGE = "The body is larger than this route takes. Send it in parts."


class ProblemField(BaseModel):
    field: str
    message: str


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[ProblemField] = []


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {
        "description": "Problem details",
        "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for status in ("4XX", "5XX")
}


def build_problem(
    status: int, detail: str, fields: list[FieldError] | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    errors = [ProblemField(field=storable(field), message=message) for field, message in fields or []]
    problem = Problem(title=HTTPStatus(status).phrase, status=status, detail=storable(detail), errors=errors)
    return Response(problem.model_dump_json(), status, headers, MEDIA_TYPE)


def respond_to_error(error: TurnkeepError) -> Response:
    headers = {"Retry-After": str(error.retry_after)} if error.retry_after else {}
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return build_problem(error.status, str(error), error.fields, headers)


def install_handlers(app: FastAPI) -> None:
    @app.exception_handler(TurnkeepError)
    async def known(_: Request, error: TurnkeepError) -> Response:
        return respond_to_error(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        found = error.errors()
        if found[0]["type"] == "json_invalid":
            return respond_to_error(
                InvalidInput.at("body", f"not JSON: {found[0]['ctx']['error']} at character {found[0]['loc'][-1]}")
            )
        if isinstance(error.body, bytes):
            return respond_to_error(
                InvalidInput.at("body", "send it as JSON, with the header `Content-Type: application/json`")
            )
        return respond_to_error(InvalidInput.from_validation({**e, "loc": e["loc"][1:] or e["loc"]} for e in found))

    @app.exception_handler(HTTPException)
    async def http(_: Request, error: HTTPException) -> Response:
        return build_problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(Exception)
    async def unexpected(_: Request, error: Exception) -> Response:
        # The server logs it; its message could quote remembered text.
        return build_problem(500, "Something failed inside Turnkeep. The API's log says where.")
