"""A chat of a Telegram export. Everyone in it is a speaker."""

from collections.abc import Iterator
from typing import Any

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_objects, as_text

_OWN_FIELDS = ("date_unixtime", "from_id", "actor_id", "text_entities")


def recognises(value: Fields) -> bool:
    return any(name in message for message in as_objects(value.get("messages"))[:1] for name in _OWN_FIELDS)


def read(place: str, conversation: Fields) -> Iterator[Record]:
    chat = Chat(f"telegram:{records.chat_id(conversation, 'id')}", "telegram", as_text(conversation.get("name")))
    said = []
    for at, message in enumerate(as_objects(conversation["messages"])):
        speaker = message.get("forwarded_from") or message.get("from") or message.get("from_id")
        said.append(
            {
                "id": f"{chat.id}/{message.get('id', at)}",
                # "I" in a forwarded message is whoever first wrote it.
                "speaker": speaker or "Unknown",
                "content": "" if message.get("type") == "service" else _read_text(message.get("text")),
                "at": message.get("date_unixtime") or message.get("date"),
            }
        )
    return records.of_speech(place, chat, said)


def _read_text(text: Any) -> str:
    """Formatted text is a list of strings and of objects, which run on without a gap."""
    parts = text if isinstance(text, list) else [text]
    return "".join(as_text(part) or as_text(as_object(part).get("text")) for part in parts).strip()
