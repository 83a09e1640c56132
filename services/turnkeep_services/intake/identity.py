"""What makes two turns the same turn."""

import hashlib
from datetime import UTC
from uuid import UUID, uuid4

from turnkeep_schemas import ids
from turnkeep_schemas.turns import Turn


def fingerprint(key: UUID, content: str) -> UUID:
    return ids.derive("content", key, content)


def digest_bytes(raw: bytes) -> UUID:
    return ids.derive("bytes", hashlib.sha256(raw).hexdigest())


def _essence(turn: Turn) -> tuple[object, ...]:
    tools = [(tool.name, tool.call_id) for tool in turn.tools]
    return turn.conversation, turn.channel, turn.role, turn.speaker, turn.content, tools


def name_turn(turn: Turn, delivery: str | None = None) -> str:
    """The turn's own id; else one derived from its time, or from the delivery that could repeat it."""
    if turn.id:
        return turn.id
    if turn.at:
        return str(ids.derive("said", turn.at.astimezone(UTC), turn.seq, *_essence(turn)))
    return str(ids.derive("delivered", delivery, *_essence(turn)) if delivery else uuid4())


def is_instruction(turn: Turn) -> bool:
    return turn.role in ("system", "developer")


def digest_message(turn: Turn) -> UUID:
    """What a message has in common with itself when it is sent again."""
    return ids.derive("message", turn.id, *_essence(turn))


def link_message(previous: UUID | None, turn: Turn) -> UUID:
    """A digest of a message and all that came before it."""
    return ids.derive("transcript", previous, *_essence(turn))


class Transcript:
    """Names each turn after all that came before it, so that a resent beginning gets the same ids."""

    def __init__(self) -> None:
        self._last: dict[str, UUID] = {}

    def name(self, turn: Turn) -> str:
        # Clients rewrite the system prompt between calls; that must not make every later turn new.
        if is_instruction(turn):
            return turn.id or str(ids.derive("instruction", *_essence(turn)))
        link = link_message(self._last.get(turn.conversation), turn)
        self._last[turn.conversation] = link
        return turn.id or str(link)


def digest_words(holder: UUID, text: str) -> UUID:
    """A digest of text that was erased from a user, a turn or a document, by which an import knows it."""
    return ids.derive("erased words", holder, text)
