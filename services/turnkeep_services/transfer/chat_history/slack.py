"""One day of one channel in a Slack export. The people's names are in `users.json`, beside the channels."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import Any

from turnkeep_services.transfer.chat_history import records
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_text

_SPOKEN = (None, "thread_broadcast", "file_share", "me_message", "bot_message")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def recognises(value: Fields) -> bool:
    return value.get("type") == "message" and "ts" in value and "role" not in value


def read_names(people: Iterable[Any]) -> dict[str, str]:
    """Return each person's name by their id."""
    return {as_text(person.get("id")): _name(person) for person in map(as_object, people) if _name(person)}


def _name(person: Fields) -> str:
    profile = as_object(person.get("profile"))
    return as_text(person.get("real_name") or profile.get("real_name") or person.get("name"))


class Day:
    def __init__(self, channel: str, names: dict[str, str]) -> None:
        self._channel = channel or "slack"
        self._names = names
        self._messages: list[Fields] = []

    def add(self, message: Fields) -> None:
        author = as_text(message.get("user") or message.get("bot_id"))
        own_name = _name(as_object(message.get("user_profile"))) or message.get("username")
        text = as_text(message.get("text")) if message.get("subtype") in _SPOKEN else ""
        self._messages.append(
            {
                "id": f"slack/{author}/{message.get('ts')}",
                "role": "assistant" if message.get("bot_id") else "user",
                "speaker": self._names.get(author) or own_name or author,
                "content": html.unescape(_MARKUP.sub(self._spell_out, text)).strip(),
                "at": message.get("ts"),
            }
        )

    def _spell_out(self, markup: re.Match[str]) -> str:
        sign, target, label = markup.groups()
        if sign:
            return str(label or self._names.get(target, target))
        return str(target if not label or label == target else label if label in target else f"[{label}]({target})")

    def read(self, place: str) -> Iterator[Record]:
        return records.of_speech(place, Chat(f"slack:{self._channel}", "slack", self._channel), self._messages)
