"""Moves entries from the Redis stream into Postgres: each becomes a turn or a dead letter."""

from collections import defaultdict

from turnkeep_infra.logs import describe
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.stream import FIELD, Entry
from turnkeep_schemas import ids
from turnkeep_schemas.errors import InvalidInput, Unavailable
from turnkeep_services.core import dead_letters, redaction, users
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.intake import accept, identity, parsing

STREAM = Origin("stream", "producer")
# Large, so that one producer's import is soon out of the way of the turns behind it.
_BATCH = 1000
_MOST_HELD = 20_000

Pairs = list[tuple[Entry, accept.Arrival]]


class Held:
    """Entries whose user is being erased or imported. They stay in the stream, and other users' entries pass them."""

    def __init__(self) -> None:
        self.by_user: dict[str, Pairs] = {}
        self.last_read = "0"


def consume(runtime: Runtime, block_seconds: float = 0, held: Held | None = None) -> int:
    """Take one batch and return its size. Entries leave the stream only after they are committed."""
    held = held or Held()
    # Taken out first, so that after a failure everything unfinished is read again, in its order.
    by_user, after = defaultdict(list, held.by_user), held.last_read if held.by_user else "0"
    held.by_user = {}
    entries = runtime.stream.read(_BATCH, block_seconds, after)
    finished = []
    for entry in entries:
        try:
            user, arrival = read_entry(entry)
            by_user[user].append((entry, arrival))
        except InvalidInput as error:
            with runtime.db.transaction() as tx:
                _refuse(runtime, tx, entry, str(error))
            finished.append(entry)
    closed = {}
    for user, pairs in by_user.items():
        if len(pairs) < _MOST_HELD and users.is_closed(runtime, ids.user_id(user)):
            closed[user] = pairs
        else:
            _accept(runtime, user, pairs)
            finished += [entry for entry, _ in pairs]
    if finished:
        runtime.stream.finish(finished)
    held.by_user, held.last_read = closed, entries[-1].id if entries else after
    return len(entries)


def read_entry(entry: Entry) -> tuple[str, accept.Arrival]:
    if FIELD not in entry.fields:
        raise InvalidInput("the entry has no `turn` field")
    turn = parsing.to_turn(parsing.parse_json(entry.fields[FIELD]))
    if not turn.user:
        raise InvalidInput.at("user", "Field required")
    return turn.user, accept.Arrival(identity.name_turn(turn, entry.id), turn, entry.published_at)


def _accept(runtime: Runtime, user: str, pairs: Pairs) -> None:
    try:
        with runtime.db.transaction() as tx:
            digests = [identity.digest_bytes(redaction.redact_entry(runtime.settings, entry.raw)) for entry, _ in pairs]
            buried = tx.column(queries.erasure.buried_digests, user=ids.user_id(user), digests=digests)
            pairs = [pair for pair, digest in zip(pairs, digests, strict=True) if digest not in buried]
            results = accept.store_turns(runtime, tx, user, [arrival for _, arrival in pairs], STREAM)
            for (entry, _), result in zip(pairs, results, strict=True):
                if refusal := accept.REFUSALS.get(result):
                    _refuse(runtime, tx, entry, ": ".join(refusal))
    except Unavailable:
        raise
    except Exception as error:
        # One entry that Postgres will not take must not stop the stream.
        if len(pairs) > 1:
            for pair in pairs:
                _accept(runtime, user, [pair])
        else:
            with runtime.db.transaction() as tx:
                _refuse(runtime, tx, pairs[0][0], f"could not be stored: {describe(error)}")
    else:
        accept.announce_turns(runtime, user, [arrival for _, arrival in pairs], results)


def _refuse(runtime: Runtime, tx: Transaction, entry: Entry, reason: str) -> None:
    owner, name = parsing.guess_field(entry.raw, "user"), parsing.guess_field(entry.raw, "id")
    user = ids.user_id(owner) if owner else None
    raw = redaction.redact_entry(runtime.settings, entry.raw)
    if user:
        tx.run(queries.users.share_intake, user=user)
        known = tx.first(queries.users.get, user=user)
        erased_at = known["erased_at"] if known else None
        buried = tx.value(queries.erasure.buried_digests, user=user, digests=[identity.digest_bytes(raw)])
        if buried or (erased_at and entry.published_at <= erased_at):
            return
    letter = ids.derive("dead letter", entry.id, identity.digest_bytes(raw))
    turn = ids.turn_id(user, name) if user and name else None
    dead_letters.add_letter(runtime, tx, letter, user, turn, "intake", reason, raw)
