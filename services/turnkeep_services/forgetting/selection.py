"""Which things an erasure, or a move to the trash, is asked for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.errors import NotFound
from turnkeep_services.reading import entities, facts

Kind = Literal["turn", "conversation", "fact", "entity", "channel"]


@dataclass
class Selection:
    turns: set[UUID] = field(default_factory=set)
    conversations: set[UUID] = field(default_factory=set)
    facts: set[UUID] = field(default_factory=set)
    entities: set[UUID] = field(default_factory=set)
    channels: set[UUID] = field(default_factory=set)
    phrases: list[str] = field(default_factory=list)
    """For an erasure: sentences that hold one of these are blanked in every turn."""

    def add(self, kind: Kind, key: UUID) -> "Selection":
        getattr(self, "entities" if kind == "entity" else f"{kind}s").add(key)
        return self


def find(tx: Transaction, kind: Kind, name: str | UUID) -> Row:
    if isinstance(name, UUID):
        return facts.find(tx, name) if kind == "fact" else entities.find(tx, name)
    derive = {"turn": ids.turn_id, "conversation": ids.conversation_id, "channel": ids.channel_id}[kind]
    if not (row := tx.first(f"containers.{kind}", id=derive(tx.defaults["user"], name))):
        raise NotFound(f"This user has no such {kind}.")
    return row


def matcher(phrases: Iterable[str]) -> re.Pattern[str]:
    """Whole words in any letter case, with a plural ending. Scripts without spaces match anywhere."""
    options = []
    for phrase in sorted({phrase.strip() for phrase in phrases} - {""}, key=len, reverse=True):
        body = r"\s+".join(map(re.escape, phrase.split())).replace("'", "['’]")
        spaced = phrase[0] < "\u0e00"
        options.append(rf"(?<![^\W_]){body}(?:e?s)?(?![^\W_])" if spaced else body)
    return re.compile("|".join(options) or "(?!)", re.IGNORECASE)


def every_turn(tx: Transaction) -> Iterator[Row]:
    after = 0
    while rows := tx.rows("erasure.turn_texts", after=after, limit=2000):
        yield from rows
        after = rows[-1]["number"]
