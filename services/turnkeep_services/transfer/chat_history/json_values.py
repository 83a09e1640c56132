"""The values in a JSON or JSON Lines file, one at a time, however large the file is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import count
from typing import IO, Any, NamedTuple

import ijson

from turnkeep_schemas.errors import InvalidInput
from turnkeep_services.intake import parsing
from turnkeep_services.transfer.chat_history import sharegpt
from turnkeep_services.transfer.chat_history.records import Fields, as_object, as_objects

UNDECODED = re.compile("[\udc80-\udcff]")
NOT_UTF8 = "not UTF-8 text; give its --encoding, such as cp1252"

_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_LONGEST_ESCAPE = 12
# Where exports keep their chats: in a list, under `conversations`, or as Telegram does.
_STREAMED = ("item", "conversations.item", "chats.list.item", "left_chats.list.item")


class Value(NamedTuple):
    place: str
    value: Any = None
    problem: str = ""


def is_lines(beginning: str) -> bool:
    """One of its first lines is a whole object. Not so an indented one, or one inside a list."""
    lines = [line for line in beginning.split("\n", 50)[:50] if line.strip()]
    for line in lines if not lines[0].lstrip().startswith("[") else lines[:1]:
        with suppress(InvalidInput):
            if line is lines[0] or line.startswith("{"):
                value = parsing.parse_json(line)
                # A list on a line of its own is a record only if others follow.
                return isinstance(value, dict) or (isinstance(value, list) and len(lines) > 1)
    return False


def lines(text: IO[str]) -> Iterator[Value]:
    for number, line in enumerate(text, 1):
        if line := line.strip().lstrip("\ufeff"):
            place = f"line {number}"
            try:
                if UNDECODED.search(line):
                    raise InvalidInput(NOT_UTF8)
                value = parsing.parse_json(line)
            except InvalidInput as error:
                yield Value(place, problem=str(error))
                continue
            if (chats := _find_chats(as_object(value))) is None:
                yield Value(place, value)
            else:
                yield from (Value(f"item {at}", item) for at, item in enumerate(chats, 1))


def _find_chats(value: Fields) -> list[Any] | None:
    if isinstance(value.get("conversations"), list) and not sharegpt.recognises(value):
        return list(value["conversations"])
    lists = [as_object(value.get(part)).get("list") for part in ("chats", "left_chats")]
    return [chat for chats in lists for chat in as_objects(chats)] or None


class _AsUtf8:
    """Half of an emoji, which exports do hold, is replaced: ijson would make other characters of it, or an error."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        parts = [self._text.read(size)]
        while "\\" in parts[-1][-_LONGEST_ESCAPE:]:
            parts.append(self._text.read(_LONGEST_ESCAPE))
        return _ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], "".join(parts)).encode()


def items(text: IO[str]) -> Iterator[Value]:
    """The items of a list, also of one under `conversations`; or else the object itself."""
    numbers, number = count(1), 0
    builder, open_at, has_list = ijson.ObjectBuilder(), None, False
    outer = ijson.ObjectBuilder()
    try:
        for prefix, event, value in ijson.parse(_AsUtf8(text), multiple_values=True):
            if open_at is None and prefix in _STREAMED:
                builder, open_at, has_list = ijson.ObjectBuilder(), prefix, True
            (outer if open_at is None else builder).event(event, float(value) if isinstance(value, Decimal) else value)
            if event in ("start_map", "start_array", "map_key"):
                continue
            if prefix == open_at:
                open_at = None
                if prefix == "conversations.item" and sharegpt.is_message(as_object(builder.value)):
                    # In ShareGPT, `conversations` holds the messages of one chat.
                    outer.value["conversations"].append(builder.value)
                    has_list = False
                else:
                    yield Value(f"item {(number := next(numbers))}", builder.value)
            elif not prefix:
                if not has_list and outer.value not in ([], {"conversations": []}):
                    yield Value(f"item {(number := next(numbers))}", outer.value)
                outer, has_list = ijson.ObjectBuilder(), False
    except (ijson.JSONError, ValueError, RecursionError) as error:
        said = str(error).partition("\n")[0].rstrip(".")
        why = (
            NOT_UTF8
            if isinstance(error, UnicodeError)
            else "the JSON is cut short"
            if "EOF" in said
            else f"not JSON ({said})"
        )
        if not number:
            raise InvalidInput(why) from None
        yield Value(f"item {number + 1}", problem=f"{why}; the rest of the file was not read")
