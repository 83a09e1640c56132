"""A Gemini CLI session: a heading, then messages and patches to them. Older versions save it as one object."""

import re
from collections.abc import Iterator

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_objects, as_text

_ROLES = {"user": "user", "gemini": "assistant"}
_NOT_TYPED = re.compile(r"<(?:session_context|hook_context|state_snapshot)>|/[\w:-]+(?:\s|$)")
_PASTED_FILES = "--- Content from referenced files ---"


def recognises(value: Fields) -> bool:
    return {"sessionId", "projectHash"} <= value.keys() or "$set" in value or value.get("type") == "gemini"


class Session:
    def __init__(self, name: str) -> None:
        self._name = name
        self._heading: Fields = {}
        self._messages: dict[str, Fields] = {}
        self._rewound = 0

    def add(self, record: Fields) -> None:
        patch = as_object(record.get("$set"))
        if "sessionId" in record:
            self._heading = self._heading or record
        # A patch can open a resumed session. Later ones restate what was said, under new ids or as a summary.
        has_begun = (
            any(message.get("content") for message in self._messages.values()) if patch.get("messages") else True
        )
        listed = as_objects(record.get("messages") if has_begun else patch.get("messages"))
        for message in (record, *listed):
            if "type" in message:
                self._messages[as_text(message.get("id")) or str(len(self._messages))] = _read_message(message)
        target = as_text(record.get("$rewindTo"))
        while target in self._messages:
            self._messages.popitem()
            self._rewound += 1

    def read(self, place: str) -> Iterator[Record]:
        name = as_text(self._heading.get("sessionId")) or self._name or next(iter(self._messages), "gemini-cli")
        chat = Chat(name, "gemini-cli", as_text(self._heading.get("summary")))
        if self._heading.get("kind") == "subagent":
            yield Record(place, chat, left_out="sessions of subagents")
            return
        yield from [Record(place, chat, left_out=records.ABANDONED)] * self._rewound
        said = [message | {"id": f"{chat.id}/{key}"} for key, message in self._messages.items()]
        yield from records.of_speech(place, chat, said, self._heading.get("startTime"))


def _read_message(message: Fields) -> Fields:
    role = _ROLES.get(as_text(message["type"]))
    content = message.get("displayContent") or message.get("content")
    parts = [part for part in content if not as_object(part).get("thought")] if isinstance(content, list) else content
    text = records.join_texts(parts)
    if role == "user":
        text = "" if _NOT_TYPED.match(text) else text.partition(_PASTED_FILES)[0].strip()
    calls = [call for call in as_objects(message.get("toolCalls")) if as_text(call.get("name")).strip()]
    tools = [{"name": call["name"], "ok": call.get("status") == "success"} for call in calls]
    return {"role": role, "content": text, "tools": tools, "at": message.get("timestamp")} if role else {}
