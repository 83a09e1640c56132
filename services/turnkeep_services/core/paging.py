"""Keyset paging: a cursor holds the sort key of the last item, so inserts never shift a page."""

import base64
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter
from pydantic_core import from_json, to_json

from turnkeep_schemas.base import Page, Paging
from turnkeep_schemas.errors import InvalidInput

EARLIEST = datetime(1, 1, 2, tzinfo=UTC)
LATEST = datetime(9999, 12, 30, tzinfo=UTC)
FIRST_ID = UUID(int=0)

Item = TypeVar("Item", bound=BaseModel)

_READERS: dict[type, TypeAdapter[Any]] = {
    int: TypeAdapter(Annotated[int, Field(ge=-(2**62), le=2**62)]),
    datetime: TypeAdapter(AwareDatetime),
    UUID: TypeAdapter(UUID),
}


def read_cursor(cursor: str | None, *start: Any) -> tuple[Any, ...]:
    """The key that the cursor holds, typed like `start`, which stands in when there is no cursor."""
    if not cursor:
        return start
    try:
        values = from_json(base64.urlsafe_b64decode(cursor + "=="))
        return tuple(_READERS[type(like)].validate_python(value) for like, value in zip(start, values, strict=True))
    except (ValueError, TypeError):
        raise InvalidInput.at("cursor", "is not a `next` value of this list") from None


def write_cursor(*key: object) -> str:
    return base64.urlsafe_b64encode(to_json(key)).decode().rstrip("=")


def make_page(model: type[Item], rows: Sequence[Mapping[str, object]], paging: Paging, *key: str) -> Page[Item]:
    """`rows` must have been fetched with a limit one above the page's."""
    shown = rows[: paging.limit]
    cursor = None
    if len(rows) > len(shown):
        cursor = write_cursor(*(shown[-1][name] for name in key))
    return Page(items=[model.model_validate(row) for row in shown], next=cursor)
