"""A chat of Open WebUI: a tree of messages, of which `currentId` ends the branch that was kept."""

import re
from collections.abc import Iterator

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_objects, as_text

# Reasoning and tool calls. A `<details>` without a type is the reply's own.
_DETAILS = re.compile(r"<details type=.*?(?:</details>|\Z)", re.DOTALL)


def recognises(value: Fields) -> bool:
    chat = as_object(value.get("chat")) or value
    return isinstance(as_object(chat.get("history")).get("messages"), dict) or (
        chat is not value and "messages" in chat
    )


def read(place: str, saved: Fields) -> Iterator[Record]:
    conversation = as_object(saved.get("chat")) or saved
    chat = Chat(records.chat_id(saved, "id"), "open-webui", as_text(saved.get("title") or conversation.get("title")))
    history = as_object(conversation.get("history"))
    found = as_object(history.get("messages")) or {
        as_text(message.get("id")) or str(at): message
        for at, message in enumerate(as_objects(conversation.get("messages")))
    }
    messages = {key: _read_message(as_object(message)) for key, message in found.items()}
    return records.of_one_branch(place, chat, messages, history.get("currentId"))


def _read_message(message: Fields) -> Fields:
    role, text = message.get("role"), records.join_texts(message.get("content"))
    return {
        "parent": message.get("parentId"),
        "role": role,
        "content": {"user": text, "assistant": _DETAILS.sub("", text).strip()}.get(as_text(role), ""),
        "at": message.get("timestamp"),
    }
