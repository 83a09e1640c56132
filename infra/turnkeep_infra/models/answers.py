"""The schema that an LLM is given, and reading its answer against it."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Answer = TypeVar("Answer", bound=BaseModel)

_END_OF_THOUGHTS = re.compile(r"</(?:think|thinking|reasoning)>")
_START_OF_THOUGHTS = re.compile(r"<(?:think|thinking|reasoning)>")
_MOST_REPAIRS = 100


def make_strict(schema: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode wants every field required, no other allowed, and no defaults."""
    strict = {keyword: value for keyword, value in schema.items() if keyword not in ("default", "title")}
    # The keys of these are names, not keywords: a field may well be called "title".
    for keyword in {"properties", "$defs"} & strict.keys():
        strict[keyword] = {name: make_strict(part) for name, part in strict[keyword].items()}
    if "anyOf" in strict:
        strict["anyOf"] = [make_strict(part) for part in strict["anyOf"]]
    if "items" in strict:
        strict["items"] = make_strict(strict["items"])
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict


def read_answer(content: Any, shape: type[Answer]) -> Answer:
    """Read a message's content. Raises ValueError if it holds no such answer."""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text = content.strip()
    if not text.startswith("{"):
        text = _START_OF_THOUGHTS.split(_END_OF_THOUGHTS.split(text)[-1])[0]
    # Past any code fence or remark, the first object is the answer.
    answer = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    for _ in range(_MOST_REPAIRS):
        try:
            return shape.model_validate(answer)
        except ValidationError as error:
            _drop_misfit(answer, error.errors()[0]["loc"])
    raise ValueError("too much of it does not fit")


def _drop_misfit(answer: Any, place: tuple[int | str, ...]) -> None:
    """Drop one value that does not fit, so that its default applies. If it is missing, drop the item that lacks it."""
    holders = [answer]
    for step in place[:-1]:
        holders.append(holders[-1][step])
    if isinstance(holders[-1], dict) and place[-1] in holders[-1]:
        del holders[-1][place[-1]]
        return
    for holder, step in reversed(list(zip(holders, place, strict=True))):
        if isinstance(holder, list) and isinstance(step, int):
            del holder[step]
            return
    raise ValueError("a required part is missing")
