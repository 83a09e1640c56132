"""Reads the parts of OpenAI and Anthropic messages that a turn keeps: text, speaker and tool use."""

from typing import Any

_TEXT_PARTS = ("text", "input_text", "output_text")
_RESPONSE_ITEMS = ("_call", "_call_output", "reasoning")
_ROLE_ALIASES = {"human": "user", "ai": "assistant", "model": "assistant", "function": "tool"}


def plain_text(content: Any) -> str:
    """Top-level text only: images, files, thinking and tool results are not speech."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list):
        raise ValueError("must be text or a list of content parts")
    texts = []
    for part in content:
        if isinstance(part, str):
            texts.append(part)
        elif not isinstance(part, dict):
            raise ValueError("each content part must be text or an object")
        elif part.get("type", "text") in _TEXT_PARTS:
            if not isinstance(part.get("text"), str):
                raise ValueError("a text part must have a string in `text`")
            texts.append(part["text"])
    return "\n".join(text for text in texts if text)


def as_turn_fields(message: dict[str, Any]) -> dict[str, Any]:
    """A copy in the turn's own field names. A null counts as a field left out."""
    fields = {key: value for key, value in message.items() if value is not None or key == "content"}
    if "role" not in fields and isinstance(kind := fields.get("type"), str) and kind.endswith(_RESPONSE_ITEMS):
        fields = _of_response_item(kind, fields)
    if isinstance(role := fields.get("role"), str):
        fields["role"] = _ROLE_ALIASES.get(role.lower(), role.lower())
    tools = tool_traffic(fields)
    if tools and isinstance(given := fields.get("tools", []), list):
        fields["tools"] = given or tools
    if fields.get("role") == "tool":
        fields["content"] = ""
    elif fields.get("name"):
        fields.setdefault("speaker", fields["name"])
    if fields.get("tools") or fields.get("outcome") or fields.get("role") == "assistant":
        fields.setdefault("content", "")
    if fields.get("speaker") == "":
        del fields["speaker"]
    return fields


def _of_response_item(kind: str, item: dict[str, Any]) -> dict[str, Any]:
    """In OpenAI's Responses, a tool call, its output and reasoning are items beside the messages."""
    rest = {key: value for key, value in item.items() if key not in ("name", "content", "tools")}
    if kind.endswith("_output"):
        return rest | {"role": "tool", "tool_call_id": item.get("call_id")}
    call = {"name": item.get("name") or kind.removesuffix("_call"), "id": item.get("call_id")}
    return rest | {"role": "assistant", "tool_calls": [] if kind == "reasoning" else [call]}


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def tool_traffic(message: dict[str, Any]) -> list[dict[str, Any]]:
    tools = []
    for call in _objects(message.get("tool_calls")) + _objects([message.get("function_call")]):
        named = next(iter(_objects([call.get("function"), call.get("custom")])), call)
        tools.append({"name": named.get("name"), "call_id": call.get("id")})
    for part in _objects(message.get("content")):
        if part.get("type") in ("tool_use", "server_tool_use"):
            tools.append({"name": part.get("name"), "call_id": part.get("id")})
        elif part.get("type") == "tool_result":
            tools.append({"call_id": part.get("tool_use_id"), "ok": not part.get("is_error")})
    if message.get("role") == "tool" and message.get("tool_call_id"):
        tools.append({"call_id": message["tool_call_id"]})
    return [{key: value for key, value in tool.items() if value not in (None, "")} for tool in tools]
