"""Operations that are one request each. Their keyword arguments are the fields of the route's own request model."""

from collections.abc import Callable
from typing import Any, Concatenate, NamedTuple
from uuid import UUID

from pydantic import BaseModel

from turnkeep.client.calls import Arguments, Call, Result, Steps, operation
from turnkeep.transport import quote_segment
from turnkeep_schemas.base import Request

Id = str | UUID


class Nothing(Request):
    """For a route that takes no fields."""


class Route(NamedTuple):
    method: str
    template: str
    in_query: bool


def _operation(line: str, request: Callable[..., BaseModel], reply: Any, repeatable: bool) -> Any:
    """`line` is a method and a path. A `?` at its end puts the fields in the query, as GET and DELETE do."""
    method, template = line.removesuffix("?").replace("~", "/v1/users/{user}").split()
    route = Route(method, template, line.endswith("?") or method in ("GET", "DELETE"))
    names = [part[1:-1] for part in template.split("/") if part.startswith("{")]

    def steps(client: Any, /, *parts: object, **fields: Any) -> Steps[Any]:
        if len(parts) != len(names):
            raise TypeError(f"takes {', '.join(names) or 'nothing'} by position, and the rest by keyword")
        path = template.format(**dict(zip(names, map(quote_segment, parts), strict=True)))
        sent = client._prepare_fields(request, fields)
        body, query = (None, sent) if route.in_query else (sent, {})
        return (
            yield from client._exchange(Call(method, path, body, query, repeatable or method in ("GET", "PUT")), reply)
        )

    steps.__doc__ = f"{method} {template}. Takes: {', '.join([*names, *getattr(request, 'model_fields', ())])}."
    made = operation(steps)
    vars(made)["route"] = route
    return made


def route_without_ids(
    line: str, request: Callable[Arguments, BaseModel], reply: type[Result], repeatable: bool = False
) -> operation[Arguments, Result]:
    made: operation[Arguments, Result] = _operation(line, request, reply, repeatable)
    return made


def route_with_one_id(
    line: str, request: Callable[Arguments, BaseModel], reply: type[Result], repeatable: bool = False
) -> operation[Concatenate[Id, Arguments], Result]:
    """For a path that names one thing, usually the user."""
    made: operation[Concatenate[Id, Arguments], Result] = _operation(line, request, reply, repeatable)
    return made


def route_with_two_ids(
    line: str, request: Callable[Arguments, BaseModel], reply: type[Result], repeatable: bool = False
) -> operation[Concatenate[Id, Id, Arguments], Result]:
    made: operation[Concatenate[Id, Id, Arguments], Result] = _operation(line, request, reply, repeatable)
    return made


def route_with_three_ids(
    line: str, request: Callable[Arguments, BaseModel], reply: type[Result], repeatable: bool = False
) -> operation[Concatenate[Id, Id, Id, Arguments], Result]:
    made: operation[Concatenate[Id, Id, Id, Arguments], Result] = _operation(line, request, reply, repeatable)
    return made
