"""A thread of a Messenger or Instagram export, which lists the newest message first."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from turnkeep_schemas import ids
from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_objects, as_text


def recognises(value: Fields) -> bool:
    return any("sender_name" in message for message in as_objects(value.get("messages"))[:1])


def read(place: str, thread: Fields) -> Iterator[Record]:
    chat = Chat(records.chat_id(thread, "thread_path"), "messenger", _mend(thread.get("title")))
    said = []
    for message in reversed(as_objects(thread["messages"])):
        speaker, at = _mend(message.get("sender_name")), message.get("timestamp_ms")
        is_notice = message.get("is_unsent") or "call_duration" in message or "users" in message
        text = "" if is_notice else _mend(message.get("content"))
        said.append(
            {
                "id": str(ids.derive("messenger", chat.id, speaker, at, text)),
                "speaker": speaker,
                "content": text,
                "at": at,
            }
        )
    return records.of_speech(place, chat, said)


def _mend(value: Any) -> str:
    """The export writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return as_text(value).encode("latin-1").decode().strip()
    return as_text(value).strip()
