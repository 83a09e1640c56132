"""The one accept step behind the stream, HTTP, MCP and the CLI."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_infra.postgres.queries.turns import NewTurnRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.errors import Conflict, FieldError, Forbidden, InvalidInput, Overloaded, Unavailable
from turnkeep_schemas.facts import FactDetails, NamedEntity, NewFact, StoredDetails
from turnkeep_schemas.turns import Accepted, Turn, TurnBatch
from turnkeep_services.core import redaction
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.core.vocabulary import Vocabulary
from turnkeep_services.intake import identity
from turnkeep_services.lookup import entity_views, facts
from turnkeep_services.memory import working_memory

IN_A_BATCH = "turns.{}."
"""How an error names the place of a turn's field."""

_MOST_TURNS_OF_A_CHAT = 8
_OF_ITS_TURN = {"id", "channel", "conversation", "speaker", "at", "metadata", "agent_id", "run_id", "expires_at"}

log = logging.getLogger(__name__)


class Result(Enum):
    ACCEPTED = auto()
    DUPLICATE = auto()
    CONFLICT = auto()
    BEFORE_ERASURE = auto()
    MEMORY_OFF = auto()
    MEMORY_LOCKED = auto()


MEMORY_IS_LOCKED = "was set otherwise for this conversation, and is locked from its first turn on"
REFUSALS = {
    Result.CONFLICT: FieldError("id", "a turn with this id and other content is already stored"),
    Result.MEMORY_LOCKED: FieldError("memory", MEMORY_IS_LOCKED),
}


@dataclass(frozen=True)
class Arrival:
    name: str
    turn: Turn
    published_at: datetime | None = None
    fact_details: StoredDetails | None = None


class _OfferedTurn(NewTurnRow):
    """A turn's row, with what is needed to create its channel and its conversation."""

    channel: str
    conversation: str
    memory: bool | None


def accept_batch(runtime: Runtime, user: str, batch: TurnBatch, origin: Origin) -> Accepted:
    """Accept turns that each stand alone. `editing.transcripts` takes those that are a whole conversation."""
    check_batch(user, batch, origin)
    arrivals = [Arrival(identity.name_turn(turn), turn) for turn in batch.turns]
    return _accept_all(runtime, user, arrivals, origin, IN_A_BATCH)


def check_batch(user: str, batch: TurnBatch, origin: Origin) -> None:
    for index, turn in enumerate(batch.turns):
        origin.require_channel(turn.channel)
        if turn.user not in (None, user):
            raise InvalidInput.at(f"turns.{index}.user", "names another user than the route does")


def accept_fact(runtime: Runtime, user: str, fact: NewFact, origin: Origin) -> Accepted:
    """A fact given directly becomes a turn, and takes the same way as any other."""
    origin.require_channel(fact.channel)
    if origin.channels and any(entity.id for entity in fact.entities):
        raise Forbidden("An entity belongs to every channel, so a key that is limited to some must give its name.")
    turn = Turn(content=fact.text, **fact.model_dump(include=_OF_ITS_TURN))
    with runtime.db.autocommit(user=ids.user_id(user)) as tx:
        vocabulary = Vocabulary.load(runtime.settings, tx)
        references = [
            _reference(tx, vocabulary, named, fact.channel, f"entities.{at}") for at, named in enumerate(fact.entities)
        ]
        if fact.supersedes and not tx.column(queries.facts.successor, id=fact.supersedes):
            raise InvalidInput.at("supersedes", "this user has no such fact")
        if fact.supersedes and origin.channels:
            origin.require_channel(facts.find_fact(tx, fact.supersedes)["channel"])
    details = StoredDetails(**fact.model_dump(include=set(FactDetails.model_fields)), references=references)
    return _accept_all(runtime, user, [Arrival(identity.name_turn(turn), turn, fact_details=details)], origin, "")


def _reference(tx: Transaction, vocabulary: Vocabulary, entity: NamedEntity, channel: str, field: str) -> Reference:
    if entity.name:
        vocabulary.require_type(entity.type, f"{field}.type")
        return Reference(name=entity.name, type=entity.type, typed=entity.type != "thing")
    if not (row := tx.first(queries.editing.entity_with_reference, id=entity.id)):
        raise InvalidInput.at(f"{field}.id", "this user has no such entity")
    return entity_views.choose_reference(tx, row["id"], Reference.model_validate(row["reference"]), channel)


def _accept_all(runtime: Runtime, user: str, arrivals: list[Arrival], origin: Origin, place: str) -> Accepted:
    with runtime.db.transaction() as tx:
        results = store_all(runtime, tx, user, arrivals, origin, place)
    announce_turns(runtime, user, arrivals, results)
    return count_results(arrivals, results)


def store_all(
    runtime: Runtime, tx: Transaction, user: str, arrivals: list[Arrival], origin: Origin, place: str
) -> list[Result]:
    """Store all of them or, on a conflict, raise so that the caller's transaction stores none."""
    refuse_if_full(runtime, tx, ids.user_id(user))
    results = store_turns(runtime, tx, user, arrivals, origin)
    fields = [
        FieldError(place.format(index) + refusal.field, refusal.message)
        for index, result in enumerate(results)
        if (refusal := REFUSALS.get(result))
    ]
    if fields:
        raise Conflict(f"{fields[0].field}: {fields[0].message}. Nothing was accepted.", fields)
    return results


def count_results(arrivals: list[Arrival], results: list[Result]) -> Accepted:
    return Accepted(
        ids=[arrival.name for arrival in arrivals],
        accepted=results.count(Result.ACCEPTED),
        duplicates=results.count(Result.DUPLICATE),
        skipped=results.count(Result.MEMORY_OFF),
    )


def refuse_if_full(runtime: Runtime, tx: Transaction, user: UUID) -> None:
    if tx.value(queries.work.is_full, user=user, most=(most := runtime.settings.max_backlog)):
        raise Overloaded(f"{most} of this user's turns are waiting already. Nothing was accepted; try again later.")


def announce_turns(runtime: Runtime, name: str, arrivals: Sequence[Arrival], results: list[Result]) -> None:
    """After the commit: working memory and the workers hear of the new turns."""
    new = {a.name: a.turn for a, result in zip(arrivals, results, strict=True) if result is Result.ACCEPTED}
    if new:
        working_memory.note_turns(runtime, user := ids.user_id(name), new)
        runtime.queues.note_chatting(user, len(arrivals) <= _MOST_TURNS_OF_A_CHAT and not _has_backlog(runtime, user))
        runtime.queues.wake("extract", user)
        log.info("turns accepted", extra={"fields": {"user": user, "turns": list(new)}})


def _has_backlog(runtime: Runtime, user: UUID) -> bool:
    with suppress(Unavailable), runtime.db.autocommit(user=user) as tx:
        return bool(tx.value(queries.work.is_full, most=_MOST_TURNS_OF_A_CHAT + 1))
    return False


def store_turns(
    runtime: Runtime, tx: Transaction, name: str, arrivals: Sequence[Arrival], origin: Origin
) -> list[Result]:
    """Write the new turns and their audit rows in the caller's transaction. One result for each arrival."""
    user = tx.defaults["user"] = ids.user_id(name)
    tx.run(queries.users.share_intake)
    known = tx.first(queries.users.get)
    erased_at = known["erased_at"] if known else None
    rows = [
        None if erased_at and a.published_at and a.published_at <= erased_at else _row(runtime, user, a, origin, tx.now)
        for a in arrivals
    ]
    firsts = {row["id"]: row for row in reversed(rows) if row}
    offered = [row for row in rows if row and firsts[row["id"]] is row]
    earlier = _fingerprints(tx, offered)
    fresh = [row for row in offered if not earlier.knows(row)]
    inserted: set[UUID] = set()
    off: set[UUID] = set()
    if fresh:
        if not known or not known["name"]:
            tx.run(queries.users.register, name=name)
        off = _add_conversations(tx, fresh)
        kept = [row for row in fresh if row["conversation_id"] not in off and row["memory"] is not False]
        channels = {GLOBAL_CHANNEL, *(row["channel"] for row in kept)}
        tx.write(queries.users.add_channels, [{"id": ids.channel_id(user, name), "name": name} for name in channels])
        inserted = set(tx.column(queries.turns.insert, rows=as_json(kept)))
        # Read again: another request may have stored some of them meanwhile.
        earlier = _fingerprints(tx, offered)

    trail = Trail(runtime, user, origin)
    results = []
    for row in rows:
        if row is None:
            trail.add("turn.refused", reason="published before the user was erased")
            results.append(Result.BEFORE_ERASURE)
        elif row["memory"] is (row["conversation_id"] in off) and not earlier.knows(row):
            results.append(Result.MEMORY_LOCKED)
        elif row["conversation_id"] in off:
            results.append(Result.MEMORY_OFF)
        elif row["id"] in inserted and firsts[row["id"]] is row:
            trail.add("turn.accepted", conversation=row["conversation_id"], turn=row["id"])
            results.append(Result.ACCEPTED)
        else:
            results.append(Result.DUPLICATE if earlier.has_same_content(row) else Result.CONFLICT)
    trail.write(tx)
    return results


@dataclass(frozen=True)
class _Fingerprints:
    seen: defaultdict[UUID, set[UUID]]
    """Of stored turns and of erased ones."""
    stored: set[UUID]

    def knows(self, row: _OfferedTurn) -> bool:
        return row["id"] in self.stored or self.has_same_content(row)

    def has_same_content(self, row: _OfferedTurn) -> bool:
        """A redacted turn that came back through an export has only the fingerprint of its redacted content."""
        seen = self.seen[row["id"]]
        return bool(seen) and (row["fingerprint"] in seen or identity.fingerprint(row["id"], row["content"]) in seen)


def _fingerprints(tx: Transaction, rows: list[_OfferedTurn]) -> _Fingerprints:
    found = _Fingerprints(defaultdict(set), set())
    for row in tx.rows(queries.turns.fingerprints, ids=[row["id"] for row in rows]):
        found.seen[row["id"]].add(row["fingerprint"])
        if row["stored"]:
            found.stored.add(row["id"])
    return found


def _add_conversations(tx: Transaction, rows: list[_OfferedTurn]) -> set[UUID]:
    """A new one takes its first turn's choice of memory. Returns those for which it is off."""
    firsts = {row["conversation_id"]: row for row in reversed(rows)}
    tx.write(
        queries.users.add_conversations,
        [{"id": key, "name": row["conversation"], "memory": row["memory"] is not False} for key, row in firsts.items()],
    )
    return set(tx.column(queries.conversations.without_memory, ids=list(firsts)))


def _row(runtime: Runtime, user: UUID, arrival: Arrival, origin: Origin, now: datetime) -> _OfferedTurn:
    """The fingerprint is of the content as it was sent, so turns that differ only in a redacted secret conflict."""
    turn, key = redaction.redact_turn(runtime.settings, arrival.turn), ids.turn_id(user, arrival.name)
    at = turn.at or now
    return {
        "conversation": turn.conversation,
        "channel": turn.channel,
        "role": turn.role,
        "speaker": turn.speaker,
        "content": turn.content,
        "seq": turn.seq,
        "outcome": turn.outcome,
        "memory": turn.memory,
        "id": key,
        "name": arrival.name,
        "fingerprint": identity.fingerprint(key, arrival.turn.content),
        "channel_id": ids.channel_id(user, turn.channel),
        "conversation_id": ids.conversation_id(user, turn.conversation),
        "at": at.astimezone(UTC),
        "utc_offset": int((at.utcoffset() or timedelta()).total_seconds()),
        "metadata": turn.metadata,
        "tools": [tool.model_dump(exclude_none=True) for tool in turn.tools],
        "fact_details": redaction.redact_details(runtime.settings, arrival.fact_details, arrival.turn.content),
        "door": origin.door,
        "writer": origin.writer,
        "expires_at": turn.expires_at and turn.expires_at.astimezone(UTC),
    }
