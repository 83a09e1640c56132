"""Turns as JSON objects or rows of a table, and OpenAI and Anthropic message lists."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from turnkeep_schemas import ids
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.turns import Turn
from turnkeep_services.intake import identity, parsing
from turnkeep_services.transfer.chat_history.records import Chat, Fields, Record, as_object, as_text
from turnkeep_services.transfer.chat_history.times import Spellings

_OTHER_NAMES = {
    "content": ("text", "message", "body"),
    "at": ("timestamp", "datetime", "createdat", "date"),
    "conversation": ("conversationid", "chatid", "sessionid", "threadid"),
    "id": ("messageid", "turnid"),
    "user": ("userid",),
    "speaker": ("author", "sender", "from", "sendername"),
}
# A message with one of these, and with no role or speaker, is of a format that says otherwise who spoke.
_OTHER_VOICES = {"isuser", "isbot", "fromme", "isfromme", "iscreatedbyuser", "senderid", "authorid", "creator"}
_UNKNOWN_VOICE = "it says who spoke in a way that Turnkeep does not know"
_ASSISTANTS = ("assistant", "ai", "bot", "gpt", "chatgpt", "model")
_LISTS = ("messages", "turns", "contents")
_SHARED_BY_A_LIST = ("user", "conversation", "channel")


def _squeeze(key: str) -> str:
    return re.sub(r"[\W_]", "", key).casefold()


def field_names(keys: Iterable[str]) -> dict[str, str]:
    """The turn's field that each key stands for, in any letter case, for the keys that stand for one."""
    squeezed = {_squeeze(key): key for key in keys}
    found = {}
    for field in Turn.model_fields:
        if name := next((name for name in (_squeeze(field), *_OTHER_NAMES.get(field, ())) if name in squeezed), None):
            found[squeezed[name]] = field
    return found


def renamed(value: Fields) -> Fields:
    names = field_names(value)
    return {names.get(key, key): item for key, item in value.items() if key in names or key not in names.values()}


def messages_in(value: Any) -> list[Any] | None:
    found = value if isinstance(value, list) else next((value[key] for key in _LISTS if key in as_object(value)), None)
    return found if isinstance(found, list) else None


def is_misfit(record: Record) -> bool:
    """Whether a record was refused for having another shape than a message, and not for one bad value."""
    signs = ("content: Field required", "must be a JSON object", "speaker: Input should be", _UNKNOWN_VOICE)
    return any(sign in record.problem for sign in signs)


def _settle_voice(fields: Fields) -> Fields:
    """Without a role, a message counts as the user's, so one that says otherwise must not pass for that."""
    if "role" in fields:
        return fields
    if as_text(fields.get("speaker")).strip().casefold() in _ASSISTANTS:
        return fields | {"role": "assistant", "speaker": None}
    if "speaker" not in fields and not _OTHER_VOICES.isdisjoint(map(_squeeze, fields)):
        raise InvalidInput(_UNKNOWN_VOICE)
    return fields


class Reader:
    """Gives every turn an id, derived from those before it where need be, so that a second run adds nothing."""

    def __init__(self, spellings: Spellings, format: str) -> None:
        self._spellings, self._format = spellings, format
        self._transcript = identity.Transcript()
        self._unanswered: set[UUID] = set()
        self._continued: dict[UUID, UUID] = {}

    def read(self, place: str, value: Any) -> Iterator[Record]:
        if (messages := messages_in(value)) is None:
            return iter([self.turn(place, value)])
        return self.message_list(place, value, messages)

    def turn(self, place: str, value: Any, shared: Fields | None = None, title: str = "") -> Record:
        try:
            if isinstance(value, dict):
                value = (shared or {}) | _settle_voice(renamed(value))
                value["at"] = self._spellings.read(value.get("at"))
            turn = parsing.to_turn(value)
        except InvalidInput as error:
            return Record(place, problem=str(error))
        chained = self._transcript.name(turn)
        named = turn.model_copy(update={"id": identity.name_turn(turn) if turn.at else chained})
        return Record(place, Chat(turn.conversation, self._format, title), named)

    def message_list(self, place: str, value: Any, messages: list[Any]) -> Iterator[Record]:
        """Without a name it is known by how it begins, so a log of requests that resend the history is one chat."""
        fields = renamed(as_object(value))
        spoken = [m for m in messages if as_object(m).get("role") not in ("system", "developer")]
        shared = {"conversation": fields.get("id") or str(self._chat_of(spoken))}
        shared |= {name: fields[name] for name in _SHARED_BY_A_LIST if fields.get(name)}
        own = Reader(self._spellings, "messages")
        for number, message in enumerate(messages, 1):
            yield own.turn(f"{place}, message {number}", message, shared, as_text(fields.get("title")))

    def _chat_of(self, spoken: list[Any]) -> UUID:
        """A first request has one message, and the next list that begins with it goes on with the same chat."""
        opening, exchange = ids.derive("chat", spoken[:1]), ids.derive("chat", spoken[:2])
        if len(spoken) == 1:
            self._unanswered.add(opening)
        elif opening in self._unanswered:
            self._unanswered.remove(opening)
            self._continued[exchange] = opening
        return self._continued.get(exchange, exchange)
