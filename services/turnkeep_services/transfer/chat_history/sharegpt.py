"""A conversation in the ShareGPT format, where `from` is a role and there are no times."""

from collections.abc import Iterator

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_objects, as_text

_ROLES = dict.fromkeys(("human", "user"), "user")
_ROLES |= dict.fromkeys(("gpt", "chatgpt", "bing", "bard", "model", "assistant"), "assistant")
_NOT_SPEECH = ("system", "function_call", "observation", "tool", "function", "function_response")


def is_message(value: Fields) -> bool:
    return {"from", "value"} <= value.keys()


def recognises(value: Fields) -> bool:
    return any(map(is_message, as_objects(value.get("conversations"))[:1]))


def read(place: str, conversation: Fields) -> Iterator[Record]:
    chat = Chat(records.chat_id(conversation, "id"), "sharegpt")
    said = []
    for at, message in enumerate(as_objects(conversation["conversations"])):
        who = as_text(message.get("from")).strip()
        text = "" if who.lower() in _NOT_SPEECH else as_text(message.get("value")).strip()
        voice = {"role": _ROLES[who.lower()]} if who.lower() in _ROLES else {"speaker": who}
        said.append({"id": f"{chat.id}/{at}", "content": text, **voice})
    return records.of_speech(place, chat, said)
