"""How much work is waiting, and waking whatever has been left lying."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from turnkeep_infra.stream import TurnStream
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Unavailable
from turnkeep_schemas.turns import Backlog
from turnkeep_services.forgetting import in_redis
from turnkeep_services.intake import parsing
from turnkeep_services.runtime import Runtime

_STREAM_LOOKAHEAD = 2000


def sweep(runtime: Runtime, dry_run: bool = False) -> dict[str, int]:
    """Wake each stage that has work due, in case its message was lost. Returns the users woken, by stage."""
    with runtime.db.read() as tx:
        stranded = tx.rows("work.stranded")
    for row in [] if dry_run else stranded:
        runtime.queues.wake(row["stage"], row["user_id"])
    if not dry_run:
        with suppress(Unavailable):
            in_redis.catch_up(runtime)
    return dict(Counter(row["stage"] for row in stranded))


def backlog(runtime: Runtime, user: str | None) -> Backlog:
    """Of one user, or of the whole system."""
    # The stream first: a turn that moves on between the two looks is then counted twice, not missed.
    unread = _unread(runtime, user)
    with runtime.db.read(user=ids.user_id(user) if user else None) as tx:
        row = tx.row("work.backlog")
    return Backlog.model_validate(row | {"pending": row["pending"] + unread})


def _unread(runtime: Runtime, user: str | None) -> int:
    """Turns still in the stream. Those too far back to look at could be anyone's, so they count."""
    with suppress(Unavailable):
        stream = TurnStream(runtime.redis)
        length = stream.length()
        if not user or not length:
            return length
        seen = stream.oldest(_STREAM_LOOKAHEAD)
        theirs = sum(parsing.guess_field(entry.raw, "user") == user for entry in seen)
        return theirs + max(0, length - _STREAM_LOOKAHEAD)
    return 0


def state_of(runtime: Runtime, user: str, turns: Sequence[str]) -> Literal["pending", "failed", "done"]:
    """`done` once the turns' facts and summaries are written."""
    owner = ids.user_id(user)
    with runtime.db.read(user=owner) as tx:
        row = tx.row("work.settled", ids=[ids.turn_id(owner, turn) for turn in turns])
    return "pending" if not row["done"] else "failed" if row["failed"] else "done"
