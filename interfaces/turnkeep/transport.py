"""Requests to the REST API, with its problem details turned back into Turnkeep's errors."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlsplit

import httpx
from pydantic_core import to_json, to_jsonable_python

from turnkeep_schemas import errors
from turnkeep_schemas.errors import FieldError, SetupError, TurnkeepError, Unavailable
from turnkeep_schemas.turns import Door

DOOR_HEADER = "Turnkeep-Door"

_BY_STATUS = {
    kind.status: kind
    for kind in (
        errors.Unauthorized,
        errors.Forbidden,
        errors.NotFound,
        errors.Conflict,
        errors.TooLarge,
        errors.InvalidInput,
        errors.Overloaded,
        Unavailable,
    )
}


def quote_segment(name: object) -> str:
    """Quote a name as one segment of a path, whatever it holds. Clients would resolve a bare "." or ".."."""
    quoted = quote(str(name), safe="", errors="surrogatepass")
    return quoted.replace(".", "%2E") if quoted in (".", "..") else quoted


def user_path(user: str | None, rest: str = "") -> str:
    """Without a user, the route that covers all of them."""
    return f"/v1/users/{quote_segment(user)}{rest}" if user is not None else f"/v1{rest}"


def encode_body(body: object) -> bytes | None:
    """Bytes go as they are, and anything else as JSON."""
    return body if body is None or isinstance(body, bytes) else to_json(body)


def decode_reply(reply: httpx.Response) -> Any:
    return reply.json() if "json" in reply.headers.get("Content-Type", "") and reply.content else reply.text or None


def raise_problem(reply: httpx.Response) -> None:
    if reply.is_success:
        return
    problem: dict[str, Any] = {}
    with suppress(ValueError, TypeError):
        problem = dict(reply.json())
    kind = _BY_STATUS.get(reply.status_code, Unavailable if reply.status_code in (502, 504) else TurnkeepError)
    fields = [FieldError(error["field"], error["message"]) for error in problem.get("errors", [])]
    raise kind(problem.get("detail") or f"The service answered {reply.status_code}.", fields)


def build_http_options(url: str | None, api_key: str | None, door: Door, timeout: float) -> dict[str, Any]:
    """Build the arguments for either of httpx's clients."""
    if not url or not api_key:
        raise SetupError("No service is set. Run `turnkeep up`, or set TURNKEEP_URL and TURNKEEP_API_KEY.")
    headers = {"Authorization": f"Bearer {api_key}", "Content-Type": "application/json", DOOR_HEADER: door}
    # A proxy from the environment cannot reach this machine's loopback.
    local = urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
    return {"base_url": url, "headers": headers, "timeout": timeout, "trust_env": not local}


def encode_query(query: Mapping[str, object]) -> Any:
    return to_jsonable_python({name: value for name, value in query.items() if value is not None})


def make_no_answer_error(url: object, error: httpx.TransportError) -> Unavailable:
    return Unavailable(f"Turnkeep does not answer at {url} ({type(error).__name__}). Is it up?")


class Transport:
    """Plain requests with untyped replies, for the tests and benchmarks that look at the API's own JSON."""

    def __init__(self, url: str | None, api_key: str | None) -> None:
        self._http = httpx.Client(**build_http_options(url, api_key, "http", timeout=120))

    def call(self, method: str, path: str, body: object = None, **query: object) -> Any:
        try:
            reply = self._http.request(method, path, content=encode_body(body), params=encode_query(query))
        except httpx.TransportError as error:
            raise make_no_answer_error(self._http.base_url, error) from None
        raise_problem(reply)
        return decode_reply(reply)

    def items(self, path: str, **query: object) -> Iterator[Any]:
        cursor = None
        while True:
            page = self.call("GET", path, limit=1000, cursor=cursor, **query)
            yield from page["items"]
            if not (cursor := page["next"]):
                return
