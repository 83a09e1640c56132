"""Every format that has a reader of its own, and how each is recognised. A new one needs a line here."""

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Protocol

from turnkeep_services.transfer.chat_history import (
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    gemini_cli,
    librechat,
    memories,
    messenger,
    open_webui,
    sharegpt,
    slack,
    telegram,
)
from turnkeep_services.transfer.chat_history.records import Fields, Record

UNKNOWN = (
    "it is none of the formats that Turnkeep reads, which are the exports of ChatGPT, Claude.ai, Claude Code, "
    "Codex CLI, Gemini CLI, LibreChat, Open WebUI, ShareGPT, Telegram, WhatsApp, Slack, Messenger, Mem0 and the MCP "
    "memory server, lists of chat messages, and turns as JSON Lines or CSV (a document needs `turnkeep documents add`)"
)

Read = Callable[[str, Fields], Iterator[Record]]

# In these, one value of the file is a whole conversation.
_CONVERSATIONS: tuple[tuple[Callable[[Fields], bool], Read], ...] = (
    (claude_ai.recognises, claude_ai.read),
    (chatgpt.recognises, chatgpt.read),
    (librechat.recognises, librechat.read),
    (open_webui.recognises, open_webui.read),
    (sharegpt.recognises, sharegpt.read),
    (telegram.recognises, telegram.read),
    (messenger.recognises, messenger.read),
    (memories.is_mem0, memories.read_mem0),
)


class Log(Protocol):
    """A format whose values only make sense together, so that the file is read once all of them are in."""

    def add(self, record: Fields, /) -> None: ...

    def read(self, place: str) -> Iterator[Record]: ...


def find_reader(value: Fields) -> Read | None:
    return next((read for recognises, read in _CONVERSATIONS if recognises(value)), None)


def open_log(value: Fields, path: PurePath, load_slack_names: Callable[[], dict[str, str]]) -> Log | None:
    """Return the log that this value begins, if it begins one. `path` is the file's, within its folder or zip."""
    if codex.recognises(value):
        return codex.Session(path.stem)
    if gemini_cli.recognises(value):
        return gemini_cli.Session(path.stem)
    if claude_code.recognises(value):
        return claude_code.Transcript(path.stem)
    if slack.recognises(value):
        return slack.Day(path.parent.name, load_slack_names())
    if memories.is_mcp_memory(value):
        return memories.Graph()
    return None
