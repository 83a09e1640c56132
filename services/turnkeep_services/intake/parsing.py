"""Bytes to a turn, or to an error that says what is wrong with them."""

import json
import re
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter, ValidationError

from turnkeep_schemas.base import Name
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.turns import Turn

_NAME: TypeAdapter[str] = TypeAdapter(Name)


def parse_json(raw: bytes | str) -> Any:
    try:
        return json.loads(raw.decode("utf-8-sig") if isinstance(raw, bytes) else raw, strict=False)
    except UnicodeDecodeError as error:
        raise InvalidInput(f"not UTF-8 text: a bad byte at offset {error.start}") from None
    except json.JSONDecodeError as error:
        raise InvalidInput(f"not JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}") from None
    except RecursionError:
        raise InvalidInput("not usable JSON: it is nested too deeply") from None
    except ValueError:
        raise InvalidInput("not usable JSON: a number is too long") from None


def to_turn(data: Any) -> Turn:
    if not isinstance(data, dict):
        raise InvalidInput(f"a turn must be a JSON object, not {type(data).__name__}")
    try:
        return Turn.model_validate(data)
    except ValidationError as error:
        raise InvalidInput.from_validation(error.errors()) from None


def guess_field(raw: bytes, field: str) -> str | None:
    """A name out of bytes that may not parse, so that their dead letter is erased with its owner."""
    with suppress(InvalidInput, ValidationError, KeyError, TypeError):
        return _NAME.validate_python(parse_json(raw)[field])
    pattern = rf"""(?:^|["']){field}(?:["']\s*:\s*(?:("(?:[^"\\]|\\.)*")|'([^']*)')|=(.*)$)"""
    if found := re.search(pattern, raw.decode(errors="replace"), re.MULTILINE):
        with suppress(InvalidInput, ValidationError):
            return _NAME.validate_python(parse_json(found[1]) if found[1] else found[2] or found[3])
    return None


def unescaped(raw: bytes) -> str:
    """Bytes that may not parse, with JSON's escapes undone."""
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), raw.decode(errors="replace"))
    return re.sub(r"\\[nrt]", " ", text)
