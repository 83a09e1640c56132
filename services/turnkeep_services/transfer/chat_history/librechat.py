"""A conversation of LibreChat. Replies may be nested in `children`, where siblings are edits."""

from collections.abc import Iterator

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_objects, as_text


def _find_roots(value: Fields) -> list[Fields]:
    return as_objects(value.get("messagesTree") or value.get("messages"))


def recognises(value: Fields) -> bool:
    return any("isCreatedByUser" in message for message in _find_roots(value)[:1])


def read(place: str, conversation: Fields) -> Iterator[Record]:
    chat = Chat(records.chat_id(conversation, "conversationId"), "librechat", as_text(conversation.get("title")))
    messages: dict[str, Fields] = {}
    waiting = [(message, "") for message in reversed(_find_roots(conversation))]
    while waiting:
        message, parent = waiting.pop()
        key = as_text(message.get("messageId")) or str(len(messages))
        messages[key] = {
            "parent": parent or message.get("parentMessageId"),
            "role": "user" if message.get("isCreatedByUser") else "assistant",
            "content": "" if message.get("error") else _read_speech(message),
            "at": message.get("createdAt"),
        }
        waiting += [(child, key) for child in reversed(as_objects(message.get("children")))]
    return records.of_one_branch(place, chat, messages)


def _read_speech(message: Fields) -> str:
    texts = [part.get("text") for part in as_objects(message.get("content")) if part.get("type") == "text"]
    return (
        records.join_texts([as_object(text).get("value", text) for text in texts])
        or as_text(message.get("text")).strip()
    )
