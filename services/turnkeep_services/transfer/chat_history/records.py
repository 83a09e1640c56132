"""What a reader makes of a file, one piece at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from turnkeep_schemas import ids
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.facts import NewFact
from turnkeep_schemas.turns import Turn
from turnkeep_services.intake import parsing
from turnkeep_services.transfer.chat_history import times

Fields = dict[str, Any]

ABANDONED = "messages on abandoned branches"
NOT_SPEECH = "messages that are not speech"


@dataclass(frozen=True)
class Chat:
    id: str
    format: str
    title: str = ""
    project: str = ""


@dataclass(frozen=True)
class Attachment:
    name: str
    text: str
    at: datetime | None


@dataclass(frozen=True)
class Record:
    """A turn, a fact, an attachment, a problem, or something that is left out on purpose."""

    place: str
    """Where in the source, for a person to find it."""
    chat: Chat | None = None
    turn: Turn | None = None
    attachment: Attachment | None = None
    problem: str = ""
    fact: NewFact | None = None
    """With a `turn` that shows it: a memory of another system, to be remembered as it is."""
    left_out: str = ""


def as_object(value: Any) -> Fields:
    return value if isinstance(value, dict) else {}


def as_objects(value: Any) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def chat_id(conversation: Fields, *keys: str) -> str:
    """Its own, or else one that stays the same from export to export."""
    own = next((str(conversation[key]) for key in keys if conversation.get(key)), None)
    constant = [conversation.get(key) for key in ("title", "name", "create_time", "created_at")]
    return own or str(ids.derive("chat", *(constant if any(constant) else [conversation])))


def branch(parents: dict[str, str], leaf: Any, said_at: dict[str, Any]) -> list[str]:
    """The messages from the root down to the leaf, or to the newest leaf if that one is not there."""
    if not isinstance(leaf, str) or leaf not in parents:
        inner, earliest = set(parents.values()), datetime.min.replace(tzinfo=UTC)
        leaves = [key for key in parents if key not in inner] or list(parents)
        leaf = max(reversed(leaves), key=lambda key: times.exported(said_at[key]) or earliest, default="")
    chain: dict[str, None] = {}
    while leaf in parents and leaf not in chain:
        chain[leaf] = None
        leaf = parents[leaf]
    return list(chain)[::-1]


def in_order(place: str, chat: Chat, messages: list[Fields], began: Any = None) -> Iterator[Record]:
    """Turns in the order given. A time that is missing or runs backwards is raised to the one before it."""
    own = [times.exported(message.get("at")) for message in messages]
    last = next(iter(own), None) or times.exported(began) or next(filter(None, own), None)
    for seq, (message, at) in enumerate(zip(messages, own, strict=True)):
        last = max(filter(None, (at, last)), default=None)
        metadata = {"source": chat.format} | ({"original_at": at.isoformat()} if at and at != last else {})
        fields = message | {"conversation": chat.id, "at": last, "seq": seq, "metadata": metadata}
        try:
            yield Record(f"{place}, message {seq + 1}", chat, parsing.to_turn(fields))
        except InvalidInput as error:
            yield Record(f"{place}, message {seq + 1}", chat, problem=str(error))


def of_speech(place: str, chat: Chat, messages: list[Fields], began: Any = None) -> Iterator[Record]:
    """Like `in_order`, but a message with neither text nor tools is counted as left out."""
    said = [message for message in messages if message.get("content") or message.get("tools")]
    yield from [Record(place, chat, left_out=NOT_SPEECH)] * (len(messages) - len(said))
    yield from in_order(place, chat, said, began)


def of_one_branch(place: str, chat: Chat, messages: dict[str, Fields], leaf: Any = None) -> Iterator[Record]:
    """Read a tree of edits. Each message has a `parent` beside the fields of its turn."""
    parents = {key: as_text(message.get("parent")) for key, message in messages.items()}
    kept = list(messages)
    if any(parent in messages for parent in parents.values()):
        kept = branch(parents, leaf, {key: message.get("at") for key, message in messages.items()})
    yield from [Record(place, chat, left_out=ABANDONED)] * (len(messages) - len(kept))
    yield from of_speech(place, chat, [messages[key] | {"id": f"{chat.id}/{key}"} for key in kept])


def join_texts(content: Any) -> str:
    """The text of a string, or of a list of strings and of objects with a `text`."""
    parts = content if isinstance(content, list) else [content]
    return "\n".join(filter(None, (as_text(part) or as_text(as_object(part).get("text")) for part in parts))).strip()
