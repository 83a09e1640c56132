"""A caller's own keys and values on a turn, and the filters that go by them."""

import json
import math
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from turnkeep_schemas.base import Name, Request, storable

MAX_METADATA_BYTES = 65_536
MAX_METADATA_DEPTH = 16
MAX_OTHER_USERS = 10


def storable_metadata(metadata: dict[str, Any]) -> Any:
    cleaned = _storable_json(metadata, MAX_METADATA_DEPTH)
    if len(json.dumps(cleaned, ensure_ascii=False).encode()) > MAX_METADATA_BYTES:
        raise ValueError(f"must be at most {MAX_METADATA_BYTES} bytes of JSON")
    return cleaned


def _storable_json(value: Any, depth: int) -> Any:
    if isinstance(value, dict | list) and not depth:
        raise ValueError(f"must be nested at most {MAX_METADATA_DEPTH} levels deep")
    if isinstance(value, dict):
        return {storable(str(key)): _storable_json(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable_json(item, depth - 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("must not hold NaN or Infinity, which JSON does not have")
    if value is not None and not isinstance(value, str | int | float):
        raise ValueError(f"must hold only JSON values, not {type(value).__name__}")
    return storable(value)


Metadata = Annotated[dict[str, Any], AfterValidator(storable_metadata)]


def _write_object(value: Any) -> Any:
    return json.dumps(storable_metadata(value)) if isinstance(value, dict) else value


def _check_object(value: Any) -> str:
    try:
        found = json.loads(value)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise ValueError('must be a JSON object, such as {"agent_id": "support"}')
    return json.dumps(storable_metadata(found))


MetadataInQuery = Annotated[
    Annotated[str, AfterValidator(_check_object)] | None,
    BeforeValidator(_write_object),
    Field(description="Only what was said in a turn whose metadata holds this JSON object."),
]


class Sources(Request):
    """What a recall or a context block draws on."""

    metadata: Metadata | None = None
    """Only turns whose metadata holds all of these keys and values, and the facts that were said in them."""
    include_global: bool = True
    """With false, only what was said in `channel` itself."""
    other_users: list[Name] = Field(default_factory=list, max_length=MAX_OTHER_USERS)
    """Search these users' memories too, such as a team's. The key must cover them."""
