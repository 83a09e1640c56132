"""Lists and reads the chats that are saved on this machine, in pieces small enough for a prompt."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.history import ChatOutline
from turnkeep_schemas.turns import Turn
from turnkeep_services.transfer.chat_history import chats, reading
from turnkeep_services.transfer.chat_history.records import Record

_MOST_CHARS = 4000


def find_default_sources() -> tuple[Path, ...]:
    """Return the folder in which Claude Code keeps its transcripts, if there is one."""
    folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"
    if folder.is_dir():
        return (folder,)
    return ()


def list_chats(sources: Sequence[Path], project: str | None) -> list[ChatOutline]:
    """List the chats, latest first. With `project`, only those of projects whose name holds it."""
    return chats.outlines(chats.selected(_read_sources(sources), [], project))


def read_chat(sources: Sequence[Path], chat: str) -> list[Turn]:
    """Return the turns of one chat that have text. A long one is cut, and ends in an ellipsis."""
    turns = chats.turns_of(_read_sources(sources), chat)
    return [_cut_turn(turn) for turn in turns]


def _read_sources(sources: Sequence[Path]) -> Iterator[Record]:
    if not sources:
        raise NotFound("No transcripts were found. Start the server with `--transcripts PATH`.")
    return chain.from_iterable(reading.read(source, reading.Options()) for source in sources)


def _cut_turn(turn: Turn) -> Turn:
    if len(turn.content) <= _MOST_CHARS:
        return turn
    return turn.model_copy(update={"content": turn.content[:_MOST_CHARS] + "…"})
