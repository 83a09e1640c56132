"""Field types and base classes that the other models are made of."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

GLOBAL_CHANNEL = "_global"
ALL_CHANNELS = "*"
MAX_NAME_CHARS = 256
MAX_SENTENCE_CHARS = 8_000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

Item = TypeVar("Item")


def storable(value: Any) -> Any:
    """Replace NUL and lone surrogates, which no store takes, one for one so that offsets hold."""
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


def as_name(value: Any) -> Any:
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    # Spelled out, not replaced: two names that differ in such a character must stay two names.
    return _UNSTORABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", value) if isinstance(value, str) else value


def _not_blank(value: str) -> str:
    if not value.strip():
        raise ValueError("must not be blank")
    return value


def _aware(value: datetime) -> datetime:
    if not 1000 <= value.year <= 9000:
        raise ValueError("the year must be between 1000 and 9000")
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def _one_channel(value: str) -> str:
    if value == ALL_CHANNELS:
        raise ValueError("'*' stands for every channel and cannot name one")
    return value


def text_of(max_chars: int) -> Any:
    """Constraints for a required piece of free text, for use as `Annotated[str, *text_of(n)]`."""
    return Field(min_length=1, max_length=max_chars), BeforeValidator(storable), AfterValidator(_not_blank)


Name = Annotated[
    str, Field(min_length=1, max_length=MAX_NAME_CHARS), BeforeValidator(as_name), AfterValidator(_not_blank)
]
ChannelName = Annotated[Name, AfterValidator(_one_channel)]
Sentence = Annotated[str, *text_of(MAX_SENTENCE_CHARS)]
Time = Annotated[datetime, AfterValidator(_aware)]
Share = Annotated[float, Field(ge=0, le=1)]


class Request(BaseModel):
    """Input. An unknown field is refused, so that a misspelt option cannot pass unnoticed."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Reply(BaseModel):
    """Output. Unknown fields are ignored, so that an older client reads a newer server."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Page(Reply, Generic[Item]):
    # For a generic model, pydantic would look for docstrings in the code that subscripts it.
    model_config = ConfigDict(use_attribute_docstrings=False)

    items: list[Item]
    next: str | None = Field(None, description="Pass as `cursor` for the next page; null on the last one.")


class Paging(Request):
    limit: int = Field(100, ge=1, le=1000)
    cursor: Name | None = None
