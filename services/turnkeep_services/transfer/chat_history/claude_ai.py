"""A conversation of a Claude.ai export."""

import re
from collections.abc import Iterator

from turnkeep_services.transfer.chat_history import records, times
from turnkeep_services.transfer.chat_history.records import (
    Attachment,
    Chat,
    Fields,
    Record,
    as_object,
    as_objects,
    as_text,
)

_EMBEDDED = re.compile(r"<(antThinking|antArtifact)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# What the flat text has in the place of a tool call.
_PLACEHOLDER = re.compile(r"```\s*This block is not supported on your current device yet\.\s*```")
_ROLES = {"human": "user", "assistant": "assistant"}


def recognises(value: Fields) -> bool:
    return "chat_messages" in value


def read(place: str, conversation: Fields) -> Iterator[Record]:
    project = as_text(as_object(conversation.get("project")).get("name") or conversation.get("project_uuid"))
    chat = Chat(records.chat_id(conversation, "uuid", "id"), "claude.ai", as_text(conversation.get("name")), project)
    if not isinstance(conversation["chat_messages"], list):
        yield Record(place, chat, problem="`chat_messages` is not a list")
        return
    messages = {as_text(m.get("uuid")) or str(at): m for at, m in enumerate(as_objects(conversation["chat_messages"]))}
    kept = list(messages)
    parents = {key: as_text(message.get("parent_message_uuid")) for key, message in messages.items()}
    if any(parent in messages for parent in parents.values()):
        said_at = {key: message.get("created_at") for key, message in messages.items()}
        kept = records.branch(parents, conversation.get("current_leaf_message_uuid"), said_at)
    for _ in range(len(messages) - len(kept)):
        yield Record(place, chat, left_out=records.ABANDONED)
    said = []
    for key in kept:
        message = messages[key]
        role = _ROLES.get(as_text(message.get("sender")))
        text, tools = _speech(message, role), _tools(as_objects(message.get("content")))
        if role and (text or tools):
            said.append(
                {
                    "id": f"{chat.id}/{key}",
                    "role": role,
                    "content": text,
                    "tools": tools,
                    "at": message.get("created_at"),
                }
            )
        else:
            yield Record(place, chat, left_out=records.NOT_SPEECH)
        for file in as_objects(message.get("attachments")):
            if (content := as_text(file.get("extracted_content"))).strip():
                name = as_text(file.get("file_name")) or "Pasted text"
                at = times.exported(message.get("created_at")) or times.exported(conversation.get("created_at"))
                yield Record(place, chat, attachment=Attachment(name, content, at))
    yield from records.in_order(place, chat, said, conversation.get("created_at"))


def _speech(message: Fields, role: str | None) -> str:
    blocks = as_objects(message.get("content"))
    texts = [as_text(block.get("text")) for block in blocks if block.get("type") in ("text", "voice_note")]
    text = "\n".join(filter(str.strip, texts))
    # Beside blocks of thinking or tools, the flat text only restates them.
    if not text and len(texts) == len(blocks):
        text = as_text(message.get("text"))
    return (_PLACEHOLDER.sub("", _EMBEDDED.sub("", text)) if role == "assistant" else text).strip()


def _tools(blocks: list[Fields]) -> list[Fields]:
    """A result stands in the same message as its call, and often without an id."""
    calls: list[Fields] = []
    for block in blocks:
        if block.get("type") == "tool_use" and as_text(block.get("name")).strip():
            calls.append({"name": block["name"]})
        elif block.get("type") == "tool_result" and (waiting := [call for call in calls if "ok" not in call]):
            waiting[0]["ok"] = not block.get("is_error")
    return calls


def is_manifest(value: Fields) -> bool:
    """Newer exports arrive as a list of links to the zips that hold the chats."""
    entries = [entry for listed in value.values() for entry in as_objects(listed)]
    has_links = any(
        "url" in key and as_text(link).startswith("https://") for one in entries for key, link in one.items()
    )
    return has_links and any(
        as_text(name).endswith(".zip") or key == "export_url" for one in entries for key, name in one.items()
    )
