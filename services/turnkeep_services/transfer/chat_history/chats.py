"""Looking through a source before importing it."""

from collections.abc import Iterable, Iterator, Sequence

from turnkeep_schemas.base import storable
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.history import ChatOutline
from turnkeep_schemas.turns import Turn
from turnkeep_services.transfer.chat_history.records import Chat, Record

_PREVIEW_CHARS = 100
_LEAST_ID_CHARS = 6


def outlines(records: Iterable[Record]) -> list[ChatOutline]:
    """Latest first."""
    found: dict[str, ChatOutline] = {}
    for record in records:
        if (chat := record.chat) and (turn := record.turn) and turn.content:
            if chat.id not in found:
                found[chat.id] = ChatOutline(**{name: storable(text) for name, text in vars(chat).items()}, at=turn.at)
            outline = found[chat.id]
            outline.messages += 1
            if turn.role == "user" and not outline.preview:
                outline.preview = " ".join(turn.content[: 10 * _PREVIEW_CHARS].split())[:_PREVIEW_CHARS]
    return sorted(found.values(), key=lambda outline: -outline.at.timestamp() if outline.at else 0)


def _is_called(chat: Chat, name: str) -> bool:
    return chat.id == name or (len(name) >= _LEAST_ID_CHARS and chat.id.startswith(name))


def selected(records: Iterable[Record], names: Sequence[str], project: str | None) -> Iterator[Record]:
    """Of the chats with these ids, or ids that begin so, in projects whose name holds `project`."""
    unseen, any_taken = set(names), False
    for record in records:
        if chat := record.chat:
            called = {name for name in names if _is_called(chat, name)}
            if (names and not called) or (project or "").casefold() not in chat.project.casefold():
                continue
            unseen, any_taken = unseen - called, True
        yield record
    if unseen or (project and not any_taken):
        raise NotFound(f"The source has no chat {min(unseen) if unseen else f'in a project like {project}'}.")


def turns_of(records: Iterable[Record], name: str) -> list[Turn]:
    turns = {r.turn.id: r.turn for r in selected(records, [name], None) if r.turn and r.turn.content}
    return list(turns.values())
