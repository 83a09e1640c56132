"""A Claude Code transcript: a log of records, most of which nobody said."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from turnkeep_schemas import messages
from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_objects, as_text

_TAG = r"(?:local-)?command-[\w-]+|bash-[\w-]+|ide_\w+|system-reminder|task-notification|user-prompt-submit-hook"
# At the start of a line, where the program puts them. Inside a sentence, the user is talking about one.
_WRAPPERS = re.compile(
    rf"^(?:[ \t]*(?:<({_TAG})(?: [^<>]*)?>.*?(?:</\1>|\Z)|\[Request interrupted by user[^\]]*\]))+",
    re.DOTALL | re.MULTILINE,
)
_FLAGS = ("isMeta", "isSidechain", "isCompactSummary")
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "custom-title")


def recognises(value: Fields) -> bool:
    return (
        "type" in value
        and "role" not in value
        and (value["type"] in _BOOKKEEPING or not value.keys().isdisjoint(("sessionId", "parentUuid", "uuid")))
    )


@dataclass(frozen=True)
class _Line:
    parent: str
    session: str
    reply: str
    """Shared by the lines of one reply."""
    said: Fields | None
    is_queued: bool

    @property
    def is_prompt(self) -> bool:
        return bool(self.said and self.said["role"] == "user" and self.said["content"]) and not self.is_queued


class Transcript:
    """Takes a file's records in order, and keeps of each only what was said."""

    def __init__(self, name: str) -> None:
        self._name = name or "claude-code"
        self._lines: dict[str, _Line] = {}
        self._title = self._project = ""

    def add(self, record: Fields) -> None:
        record = {"type": None} | record
        self._title = as_text(record.get("customTitle")) or self._title or as_text(record.get("summary"))
        self._project = self._project or as_text(record.get("cwd"))
        if (key := as_text(record.get("uuid"))) and key not in self._lines:
            parent = as_text(record.get("parentUuid") or record.get("logicalParentUuid"))
            reply = as_text(as_object(record.get("message")).get("id")) if record["type"] == "assistant" else ""
            session = as_text(record.get("sessionId")) or self._name
            self._lines[key] = _Line(parent, session, reply, _said(key, record), record["type"] == "attachment")

    def _abandoned(self) -> set[str]:
        """A rewind shows as a prompt with earlier siblings. Other forks are tools running side by side."""
        children: defaultdict[str, list[str]] = defaultdict(list)
        doomed: list[str] = []
        for key, line in self._lines.items():
            if line.parent:
                doomed += children[line.parent] if line.is_prompt else []
                children[line.parent].append(key)
        found: set[str] = set()
        while doomed:
            if (key := doomed.pop()) not in found:
                found.add(key)
                doomed += children[key]
        return found

    def read(self, place: str) -> Iterator[Record]:
        abandoned = self._abandoned()
        sessions: defaultdict[str, dict[str, Fields]] = defaultdict(dict)
        for key, line in self._lines.items():
            if not line.said or key in abandoned:
                why = records.ABANDONED if line.said else records.NOT_SPEECH
                yield Record(place, self._chat(line.session), left_out=why)
            elif (first := sessions[line.session].setdefault(line.reply or key, line.said)) is not line.said:
                first["content"] = f"{first['content']}\n\n{line.said['content']}".strip()
                first["tools"] += line.said["tools"]
        for session, said in sessions.items():
            yield from records.in_order(place, self._chat(session), list(said.values()))

    def _chat(self, session: str) -> Chat:
        return Chat(session, "claude-code", self._title, self._project)


def remove_wrappers(prompt: str) -> str:
    """Return a prompt without what the program has put into it."""
    return _WRAPPERS.sub("", prompt).strip()


def _as_prompt(record: Fields) -> Fields:
    """What a person types while the agent works is saved as an attachment. So are notices from tasks and peers."""
    queued = as_object(record.get("attachment"))
    is_typed = (
        queued.get("commandMode", "prompt") == "prompt"
        and as_object(queued.get("origin")).get("kind", "human") == "human"
    )
    if queued.get("type") != "queued_command" or not is_typed or queued.get("isMeta"):
        return record
    return record | {"type": "user", "message": {"content": queued.get("prompt")}}


def _said(key: str, record: Fields) -> Fields | None:
    record = _as_prompt(record)
    if (role := record["type"]) not in ("user", "assistant") or any(map(record.get, _FLAGS)):
        return None
    content = as_object(record.get("message")).get("content")
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else as_objects(content)
    texts = [as_text(block.get("text")) for block in blocks if block.get("type") == "text"]
    text = "\n".join(filter(None, (remove_wrappers(t) if role == "user" else t.strip() for t in texts)))
    tools = messages.tool_traffic({"content": blocks})
    return (
        {"id": key, "role": role, "content": text, "tools": tools, "at": record.get("timestamp")}
        if text or tools
        else None
    )
