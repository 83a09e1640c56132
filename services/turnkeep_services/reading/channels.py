"""A channel's view: itself and `_global`."""

from uuid import UUID

from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL


def seen_from(channel: str) -> list[str] | None:
    """None for all of them."""
    return None if channel == ALL_CHANNELS else list(dict.fromkeys((channel, GLOBAL_CHANNEL)))


def ids_seen_from(tx: Transaction, channel: str) -> list[UUID] | None:
    names = seen_from(channel)
    return [ids.channel_id(tx.defaults["user"], name) for name in names] if names else None


def only(user: UUID, channel: str | None) -> UUID | None:
    """For a list's filter, which takes one channel without `_global`. None for all of them."""
    return ids.channel_id(user, channel) if channel and channel != ALL_CHANNELS else None


def of_summaries(channel: str) -> str:
    """No summary spans channels, so the view of them all shows the global ones."""
    return GLOBAL_CHANNEL if channel == ALL_CHANNELS else channel
