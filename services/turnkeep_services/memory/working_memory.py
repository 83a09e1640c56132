"""Working memory: a conversation's latest turns and its scratch state, in Redis.

Redis lists the turns by id. Their words are read from Postgres, so that trash and erasure have no second copy to find.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NotRequired, TypedDict
from uuid import UUID

from turnkeep_infra.models.embedders import pack
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.queries.recall import UserStateRow
from turnkeep_infra.postgres.rows import ConversationRow, UserRow
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Conflict, NotFound, TooLarge, TurnkeepError, Unavailable
from turnkeep_schemas.turns import StoredTurn, Turn
from turnkeep_schemas.working import MAX_SCRATCH_ENTRIES, WORKING_TURNS, NewScratch, Scratch, ScratchKind, WorkingMemory
from turnkeep_services.core import redaction
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import passages
from turnkeep_services.lookup import turns


class ScratchEntry(TypedDict):
    """As it is read from Redis. It has no vector if the embedder was away when it was set."""

    id: str
    text: str
    kind: ScratchKind
    at: str
    vector: NotRequired[str]
    model: NotRequired[str]


@dataclass(frozen=True)
class Held:
    turns: list[UUID] = field(default_factory=list)
    scratch: list[ScratchEntry] = field(default_factory=list)


def note_turns(runtime: Runtime, user: UUID, new: Mapping[str, Turn]) -> None:
    """The turns are durable already, so Redis being away loses only their place in working memory."""
    now = runtime.clock()
    times: defaultdict[UUID, dict[UUID, float]] = defaultdict(dict)
    for place, (name, turn) in enumerate(new.items()):
        if turn.content:
            # The microseconds keep the order of turns that share a time.
            times[ids.conversation_id(user, turn.conversation)][ids.turn_id(user, name)] = (
                turn.at or now
            ).timestamp() + (place if turn.seq is None else turn.seq) % 1_000_000 / 1e6
    with suppress(Unavailable):
        runtime.ephemeral.add_turns(user, times, WORKING_TURNS, runtime.settings.working_memory_seconds)


def load_held(runtime: Runtime, owner: UserRow | UserStateRow, conversation: ConversationRow | None) -> Held:
    if not conversation or conversation["trashed_at"] or owner["redis_stale"]:
        return Held()
    entries = runtime.ephemeral.entries(owner["id"], "scratch", conversation["id"])
    scratch: list[ScratchEntry] = [entry | {"id": name} for name, entry in entries.items()]
    scratch.sort(key=lambda entry: entry["at"])
    return Held(runtime.ephemeral.turns(owner["id"], conversation["id"]), scratch)


def find_conversation(tx: Transaction, name: str | None) -> ConversationRow | None:
    return tx.first(queries.conversations.by_id, id=ids.conversation_id(tx.defaults["user"], name)) if name else None


def get_working_memory(runtime: Runtime, name: str, conversation: str) -> WorkingMemory:
    with runtime.db.autocommit(user=(user := ids.user_id(name))) as tx:
        owner = tx.first(queries.users.get)
        found = load_held(runtime, owner, find_conversation(tx, conversation)) if owner else Held()
        latest = [StoredTurn.model_validate(row) for row in turns.by_ids(tx, found.turns)]
    left = runtime.ephemeral.seconds_left(user, ids.conversation_id(user, conversation))
    return WorkingMemory(
        turns=latest,
        scratch=[Scratch.model_validate(entry) for entry in found.scratch],
        expires_at=None if left is None else runtime.clock() + timedelta(seconds=left),
    )


def set_scratch(runtime: Runtime, name: str, conversation: str, key: str, new: NewScratch, origin: Origin) -> Scratch:
    user = ids.user_id(name)
    place = ids.conversation_id(user, conversation)
    new = new.model_copy(update={"text": redaction.redact_text(runtime.settings, new.text)})
    entry: JsonObject = {**new.model_dump(), "at": runtime.clock()}
    # Without a vector it is still found by its words.
    with suppress(TurnkeepError):
        (vector,) = runtime.embedder.passages(passages.split_into_chunks(f"{key}: {new.text}")[:1])
        entry |= {"vector": pack(vector), "model": runtime.settings.vector_space}
    with runtime.db.transaction(user=user) as tx:
        tx.run(queries.users.share_intake)
        owner = tx.first(queries.users.get)
        if owner and owner["redis_stale"]:
            raise Unavailable("Working memory is being cleared after an erasure.")
        if not owner or not owner["name"]:
            tx.run(queries.users.register, name=name)
        if not (row := find_conversation(tx, conversation)):
            tx.run(queries.conversations.set_memory, id=place, name=conversation, memory=True)
        elif not row["memory"]:
            raise Conflict("Memory is off for this conversation.")
        present = runtime.ephemeral.entries(user, "scratch", place)
        if key not in present and len(present) >= MAX_SCRATCH_ENTRIES:
            raise TooLarge(f"A conversation holds at most {MAX_SCRATCH_ENTRIES} scratch entries. Delete one first.")
        runtime.ephemeral.put(user, "scratch", place, key, entry, runtime.settings.working_memory_seconds)
        _audit(runtime, tx, origin, "scratch.set", place)
    return Scratch.model_validate(entry | {"id": key})


def delete_scratch(runtime: Runtime, name: str, conversation: str, key: str, origin: Origin) -> None:
    with runtime.db.autocommit(user=(user := ids.user_id(name))) as tx:
        if not runtime.ephemeral.remove(user, "scratch", place := ids.conversation_id(user, conversation), key):
            raise NotFound("This conversation has no such scratch entry.")
        _audit(runtime, tx, origin, "scratch.deleted", place)


def clear_working_memory(runtime: Runtime, name: str, conversation: str, origin: Origin) -> None:
    """Its turns stay in long-term memory."""
    with runtime.db.autocommit(user=(user := ids.user_id(name))) as tx:
        place = ids.conversation_id(user, conversation)
        runtime.ephemeral.drop(user, "turns", place)
        runtime.ephemeral.drop(user, "scratch", place)
        _audit(runtime, tx, origin, "working_memory.cleared", place)


def _audit(runtime: Runtime, tx: Transaction, origin: Origin, action: str, conversation: UUID) -> None:
    trail = Trail(runtime, tx.defaults["user"], origin)
    trail.add(action, conversation=conversation)
    trail.write(tx)
