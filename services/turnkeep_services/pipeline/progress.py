"""How much work is waiting, and waking whatever has been left lying."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

from turnkeep_infra.postgres import queries
from turnkeep_infra.stream import Entry, TurnStream
from turnkeep_schemas import ids
from turnkeep_schemas.errors import NotFound, Unavailable
from turnkeep_schemas.turns import Backlog, Progress
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting import in_redis
from turnkeep_services.intake import parsing

State = Literal["pending", "failed", "done"]

_STREAM_LOOKAHEAD = 2000


def sweep(runtime: Runtime, dry_run: bool = False) -> dict[str, int]:
    """Wake each stage that has work due, in case its message was lost. Returns the users woken, by stage."""
    with runtime.db.autocommit() as tx:
        stranded = tx.rows(queries.work.stranded)
    if not dry_run:
        runtime.queues.forget_lost_messages()
        for row in stranded:
            runtime.queues.wake(row["stage"], row["user_id"])
        with suppress(Unavailable):
            in_redis.catch_up(runtime)
    return dict(Counter(row["stage"] for row in stranded))


def measure_backlog(runtime: Runtime, user: str | None) -> Backlog:
    """Of one user, or of the whole system."""
    # The stream first: a turn that moves on between the two looks is then counted twice, not missed.
    unread, waited = _unread(runtime, user)
    with runtime.db.autocommit(user=ids.user_id(user) if user else None) as tx:
        row = tx.row(queries.work.backlog)
    oldest = max(row["oldest_pending_seconds"], waited)
    return Backlog.model_validate(row | {"pending": row["pending"] + unread, "oldest_pending_seconds": oldest})


def _in_stream(stream: TurnStream, user: str) -> list[Entry]:
    return [entry for entry in stream.oldest(_STREAM_LOOKAHEAD) if parsing.guess_field(entry.raw, "user") == user]


def _unread(runtime: Runtime, user: str | None) -> tuple[int, float]:
    """Turns still in the stream, and the oldest one's age. Those too far back to look at could be anyone's."""
    with suppress(Unavailable):
        stream = TurnStream(runtime.redis)
        if count := stream.length():
            entries = _in_stream(stream, user) if user else stream.oldest(1)
            waited = (datetime.now(UTC) - entries[0].published_at).total_seconds() if entries else 0
            return len(entries) + max(0, count - _STREAM_LOOKAHEAD) if user else count, waited
    return 0, 0


def get_turn_progress(runtime: Runtime, user: str, name: str) -> Progress:
    published = False
    with suppress(Unavailable):
        entries = _in_stream(TurnStream(runtime.redis), user)
        published = any(parsing.guess_field(entry.raw, "id") == name for entry in entries)
    with runtime.db.snapshot(user=(owner := ids.user_id(user)), turn=(turn := ids.turn_id(owner, name))) as tx:
        row, letter = tx.first(queries.work.progress), tx.first(queries.dead_letters.of_turn)
        erased = tx.rows(queries.turns.fingerprints, ids=[turn])
    if row:
        stage = row["stage"] or (
            "consolidated" if row["summaries_due"] else "summarized" if row["graph_due"] else "projected"
        )
        failure = letter["id"] if letter and stage == "failed" else None
        return Progress.model_validate(row | {"id": name, "stage": stage, "dead_letter": failure})
    if published:
        return Progress(id=name, stage="published")
    if letter:
        return Progress(id=name, stage="refused", error=letter["reason"], dead_letter=letter["id"])
    if erased:
        return Progress(id=name, stage="erased")
    raise NotFound("This user has no such turn.")


def state_of_turns(runtime: Runtime, user: str, turns: Sequence[str]) -> State:
    """`done` once the turns' facts and summaries are written."""
    owner = ids.user_id(user)
    with runtime.db.autocommit(user=owner) as tx:
        row = tx.row(queries.work.state_of_turns, ids=[ids.turn_id(owner, turn) for turn in turns])
    return "pending" if not row["done"] else "failed" if row["failed"] else "done"
