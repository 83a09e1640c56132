"""A conversation of a ChatGPT export: a tree of nodes, of which one branch was kept."""

import re
from collections.abc import Iterator

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_text

_CITATIONS = re.compile("\ue200[^\ue200\ue201]*\ue201|【[^【】]*†[^【】]*】|[\ue200-\ue204]")


def recognises(value: Fields) -> bool:
    return "mapping" in value or "current_node" in value or {"title", "create_time"} <= value.keys()


def read(place: str, conversation: Fields) -> Iterator[Record]:
    project = as_text(conversation.get("gizmo_id"))
    chat = Chat(
        records.chat_id(conversation, "conversation_id", "id"), "chatgpt", as_text(conversation.get("title")), project
    )
    if conversation.get("is_do_not_remember"):
        yield Record(place, chat, left_out="chats marked not to be remembered")
        return
    if not isinstance(conversation.get("mapping"), dict):
        yield Record(place, chat, problem="the conversation has no `mapping` of messages")
        return
    nodes = {key: as_object(node) for key, node in conversation["mapping"].items()}
    messages = {key: as_object(node.get("message")) for key, node in nodes.items()}
    kept = records.branch(
        {key: as_text(node.get("parent")) for key, node in nodes.items()},
        conversation.get("current_node"),
        {key: message.get("create_time") for key, message in messages.items()},
    )
    for key in nodes.keys() - set(kept):
        if _speech(messages[key]):
            yield Record(place, chat, left_out=records.ABANDONED)
    said = []
    for key in kept:
        if text := _speech(message := messages[key]):
            role, at = message["author"]["role"], message.get("create_time")
            said.append({"id": f"{chat.id}/{key}", "role": role, "content": text, "at": at})
        elif message:
            yield Record(place, chat, left_out=records.NOT_SPEECH)
    yield from records.in_order(place, chat, said, conversation.get("create_time"))


def _speech(message: Fields) -> str:
    content = as_object(message.get("content"))
    if (
        as_object(message.get("author")).get("role") not in ("user", "assistant")
        or message.get("recipient") not in (None, "all")
        or as_object(message.get("metadata")).get("is_visually_hidden_from_conversation")
        or content.get("content_type") not in (None, "text", "multimodal_text")
        or not isinstance(content.get("parts"), list)
    ):
        return ""
    parts = [
        part.get("text") if as_object(part).get("content_type") == "audio_transcription" else part
        for part in content["parts"]
    ]
    return _CITATIONS.sub("", "\n".join(part for part in parts if as_text(part).strip())).strip()
