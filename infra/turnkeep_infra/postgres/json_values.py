"""What the `jsonb` columns hold once they are read. Ids and times in them are strings."""

from typing import Any, NotRequired, TypedDict

from turnkeep_schemas.claims import Holds

JsonObject = dict[str, Any]
"""One whose keys the caller chose, or that a model in `turnkeep_schemas` reads."""


class SlotJson(TypedDict, total=False):
    """A `turnkeep_schemas.claims.Slot`, without the fields that have their default."""

    owner: JsonObject
    attribute: str
    topic: str
    qualifier: list[str]
    holds: Holds
    value: list[str]
    entity: JsonObject
    scale: str
    loose: bool


class InDocumentJson(TypedDict):
    """The document that a turn is a section of."""

    id: str
    name: str
    page: int | None


class SourceJson(TypedDict):
    """Where a fact was said."""

    turn: str
    start: int
    end: int
    document: NotRequired[InDocumentJson]


class ToolUseJson(TypedDict, total=False):
    """A tool call, or with only `call_id` and `ok`, the result of an earlier one."""

    name: str
    ok: bool
    call_id: str
