"""A channel's view: itself and `_global`."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime


@contextmanager
def read_view(runtime: Runtime, name: str, channel: str, origin: Origin, action: str) -> Iterator[Transaction]:
    """A read of one channel's view. One across channels is audited like a change."""
    with runtime.db.autocommit(**scope(user := ids.user_id(name))) as tx:
        yield tx
        trail, across = Trail(runtime, user, origin), channel == ALL_CHANNELS
        trail.add(action, level="writes" if across else "reads", all_channels=across)
        trail.write(tx)


def seen_from(channel: str) -> list[str] | None:
    """None for all of them."""
    return None if channel == ALL_CHANNELS else list(dict.fromkeys((channel, GLOBAL_CHANNEL)))


def ids_seen_from(tx: Transaction, channel: str) -> list[UUID] | None:
    names = seen_from(channel)
    return [ids.channel_id(tx.defaults["user"], name) for name in names] if names else None


def filter_id(user: UUID, channel: str | None) -> UUID | None:
    """For a list's filter, which takes one channel without `_global`. None for all of them."""
    return ids.channel_id(user, channel) if channel and channel != ALL_CHANNELS else None


def summary_channel(channel: str) -> str:
    """No summary spans channels, so the view of them all shows the global ones."""
    return GLOBAL_CHANNEL if channel == ALL_CHANNELS else channel
