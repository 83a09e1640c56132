"""Whatever a caller has in hand, as turns that can be sent twice without doubling."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.messages import as_turn_fields
from turnkeep_schemas.turns import Turn

Message = str | Mapping[str, Any] | BaseModel
"""Text, a turn, or a vendor's or a framework's message, as a dictionary or as their SDK's object."""


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_unset=isinstance(value, Turn), exclude_none=not isinstance(value, Turn))
    if isinstance(value, Mapping):
        return {key: _plain(item) if key in ("content", "parts", "tool_calls") else item for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def convert_to_turns(
    messages: Message | Iterable[Message], shared: Mapping[str, Any], transcript: bool
) -> list[dict[str, Any]]:
    """Images and tool output are left behind here, and never sent."""
    turns = []
    for number, message in enumerate([messages] if isinstance(messages, str | Mapping | BaseModel) else messages):
        turn = read_message(message, shared, ("turns", number))
        # The service names a transcript's turns, and those with a time.
        if not (turn.id or turn.at or transcript):
            turn.id = str(uuid4())
        turns.append(turn.model_dump(mode="json", exclude_defaults=True))
    return turns


def read_message(message: Message, shared: Mapping[str, Any], place: tuple[str | int, ...] = ()) -> Turn:
    """`shared` fills in what the message leaves out. `place` is where an error says that the message is."""
    fields = {"content": message} if isinstance(message, str) else _plain(message)
    if isinstance(fields, dict):
        # A shared speaker is the user's name, not the assistant's.
        is_users = as_turn_fields(fields).get("role", "user") == "user" and not fields.get("name")
        fields = {name: value for name, value in shared.items() if is_users or name != "speaker"} | fields
    try:
        return Turn.model_validate(fields)
    except ValidationError as error:
        raise InvalidInput.from_validation({**e, "loc": (*place, *e["loc"])} for e in error.errors()) from None
