"""A Codex CLI session. It logs each message twice, and only the `event_msg` is free of injected instructions."""

import re
from collections.abc import Iterator

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_objects, as_text

_ROLES = {"user_message": "user", "agent_message": "assistant"}
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_INJECTED = re.compile(r"\A\s*(?:# AGENTS\.md instructions|<[a-z_ ]+>)", re.IGNORECASE)
# An editor puts the open files before what was typed.
_EDITOR_CONTEXT = re.compile(r"\A\s*# .*?\n## My request for Codex:", re.DOTALL)


def recognises(value: Fields) -> bool:
    return isinstance(value.get("payload"), dict) and value.get("type") in (
        "session_meta",
        "response_item",
        "event_msg",
    )


class Session:
    def __init__(self, name: str) -> None:
        self._name = name
        self._meta: Fields = {}
        self._count = 0
        self._events: list[Fields] = []
        self._items: list[Fields] = []
        """For a session that was logged without events."""

    def add(self, record: Fields) -> None:
        self._count += 1
        payload = as_object(record.get("payload"))
        kind, line = as_text(payload.get("type")), {"id": self._count, "at": record.get("timestamp")}
        if record.get("type") == "session_meta":
            self._meta = self._meta or payload
        elif record.get("type") == "event_msg" and kind in _ROLES:
            self._events.append(line | {"role": _ROLES[kind], "content": _trim(as_text(payload.get("message")))})
        elif kind == "thread_rolled_back" and isinstance(count := payload.get("num_turns"), int):
            _roll_back(self._events, count)
            _roll_back(self._items, count)
        elif record.get("type") == "response_item" and kind in _CALLS:
            call = line | {"role": "assistant", "content": "", "tools": [{"name": payload.get("name") or "shell"}]}
            self._events.append(call)
            self._items.append(call)
        elif record.get("type") == "response_item" and (role := payload.get("role")) in ("user", "assistant"):
            texts = [as_text(part.get("text")) for part in as_objects(payload.get("content"))]
            if text := records.join_texts([text for text in texts if role == "assistant" or not _INJECTED.match(text)]):
                self._items.append(line | {"role": role, "content": _trim(text)})

    def read(self, place: str) -> Iterator[Record]:
        said = self._events if any(message["role"] == "user" for message in self._events) else self._items
        name = as_text(self._meta.get("id")) or self._name or records.chat_id({"first": said[:1]})
        chat = Chat(name, "codex", project=as_text(self._meta.get("cwd")))
        if "subagent" in as_object(self._meta.get("source")):
            yield Record(place, chat, left_out="sessions of subagents")
        else:
            yield from records.of_speech(place, chat, [one | {"id": f"{chat.id}/{one['id']}"} for one in said])


def _trim(text: str) -> str:
    return _EDITOR_CONTEXT.sub("", text).strip()


def _roll_back(messages: list[Fields], prompts: int) -> None:
    while messages and prompts > 0:
        prompts -= messages.pop()["role"] == "user"
