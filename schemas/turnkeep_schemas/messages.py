"""Reads the parts of a vendor's or a framework's message that a turn keeps: text, speaker, labels and tool use."""

from contextlib import suppress
from datetime import date
from typing import Any

_TEXT_PARTS = ("text", "input_text", "output_text")
_ROLES = ("user", "assistant", "system", "developer", "tool")
_ROLE_ALIASES = {"human": "user", "ai": "assistant", "model": "assistant", "chatbot": "assistant", "function": "tool"}
# Items of OpenAI's Responses that are neither speech nor a tool's traffic.
_SILENT_ITEMS = ("item_reference", "compaction", "_request", "_response", "_list_tools", "_output")
_KEPT_AS_METADATA = ("agent_id", "run_id")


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
    """A copy in the turn's own field names. A null counts as a field left out, but a null expiry means none."""
    message = _unwrap_langchain(message)
    fields = {key: value for key, value in message.items() if value is not None or key in ("content", "expires_at")}
    if "role" not in fields and isinstance(kind := fields.get("type"), str):
        fields = _read_by_type(kind, fields)
    if isinstance(role := fields.get("role"), str):
        fields["role"] = read_role(role)
    if not fields.get("content") and isinstance(fields.get("parts"), list):
        fields["content"] = [converted for part in fields["parts"] for converted in _convert_part(part)]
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
    return _read_labels(fields)


def read_role(role: str) -> str:
    name = role.strip().lower()
    return _ROLE_ALIASES.get(name, name)


def _unwrap_langchain(message: dict[str, Any]) -> dict[str, Any]:
    """LangChain saves a message's fields under `data`, or under `kwargs`."""
    inner = message.get("data") or message.get("kwargs")
    if "content" in message or not isinstance(inner, dict) or not {"type", "content"} <= inner.keys():
        return message
    outer = {key: value for key, value in message.items() if not (key == "id" and "lc" in message)}
    return outer | {key: value for key, value in inner.items() if value is not None}


def _read_by_type(kind: str, item: dict[str, Any]) -> dict[str, Any]:
    """Without a role, `type` is LangChain's word for it, or names an item of OpenAI's Responses."""
    role = read_role(kind.removesuffix("Chunk").removesuffix("Message"))
    if role in _ROLES:
        return item | {"role": role}
    rest = {key: value for key, value in item.items() if key not in ("name", "content", "tools")}
    if kind.endswith("_call_output"):
        return rest | {"role": "tool", "tool_call_id": item.get("call_id")}
    if kind.endswith("_call"):
        call = {"name": item.get("name") or kind.removesuffix("_call"), "id": item.get("call_id")}
        return rest | {"role": "assistant", "tool_calls": [call]}
    if kind == "reasoning":
        return rest | {"role": "assistant"}
    if kind.endswith(_SILENT_ITEMS) and not isinstance(item.get("content"), str):
        # Its id may be that of the item that it refers to.
        return {key: value for key, value in rest.items() if key != "id"} | {"role": "assistant"}
    return item


def _convert_part(part: Any) -> list[Any]:
    """Restate one of Gemini's or Vercel's `parts` as Anthropic's content parts."""
    if not isinstance(part, dict):
        return [part]
    kind = str(part.get("type") or "")
    if call := _as_object(part.get("functionCall") or part.get("function_call")):
        return [{"type": "tool_use", "name": call.get("name"), "id": call.get("id") or call.get("name")}]
    if reply := _as_object(part.get("functionResponse") or part.get("function_response")):
        failed = "error" in _as_object(reply.get("response"))
        return [{"type": "tool_result", "tool_use_id": reply.get("id") or reply.get("name"), "is_error": failed}]
    if kind.startswith("tool-") or kind == "dynamic-tool":
        fields = _as_object(part.get("toolInvocation")) or part
        key, state = fields.get("toolCallId"), fields.get("state")
        use = {"type": "tool_use", "name": fields.get("toolName") or kind.removeprefix("tool-"), "id": key}
        result = {"type": "tool_result", "tool_use_id": key, "is_error": state == "output-error"}
        return [use, result] if state in ("output-available", "output-error", "result") else [use]
    is_speech = kind in ("", "text") and part.get("text") is not None and not part.get("thought")
    return [part | {"type": "text"}] if is_speech else []


def _read_labels(fields: dict[str, Any]) -> dict[str, Any]:
    """Read the fields that Mem0's callers send."""
    labels = {name: fields[name] for name in _KEPT_AS_METADATA if isinstance(fields.get(name), str | int)}
    if labels and isinstance(metadata := fields.get("metadata", {}), dict):
        fields["metadata"] = metadata | labels
    if (last_day := fields.get("expiration_date")) and not fields.get("expires_at"):
        fields["expires_at"] = last_day
        with suppress(ValueError):
            fields["expires_at"] = f"{date.fromisoformat(str(last_day))}T23:59:59.999999Z"
    return fields


def _as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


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
        elif part.get("type") == "tool-call":
            tools.append({"name": part.get("toolName"), "call_id": part.get("toolCallId")})
        elif part.get("type") == "tool-result":
            failed = str(_as_object(part.get("output")).get("type")).startswith("error")
            tools.append({"call_id": part.get("toolCallId"), "ok": not failed})
    if message.get("role") == "tool" and message.get("tool_call_id"):
        outcome = {"success": True, "error": False}.get(str(message.get("status")))
        tools.append({"call_id": message["tool_call_id"], "ok": outcome})
    return [{key: value for key, value in tool.items() if value not in (None, "")} for tool in tools]
