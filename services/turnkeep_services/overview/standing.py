"""The facts that stand in a channel's view, weightiest first."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_services.outranking import outranked
from turnkeep_services.reading import facts
from turnkeep_services.recall import view


def channel_ids(tx: Transaction, channel: str) -> list[UUID] | None:
    names = view.channels(channel)
    return [ids.channel_id(tx.defaults["user"], name) for name in names] if names else None


def summaries_of(channel: str) -> str:
    """No summary spans channels, so the view of them all shows the global ones."""
    return GLOBAL_CHANNEL if channel == ALL_CHANNELS else channel


def outlines(tx: Transaction, channel: str, entity: UUID | None = None) -> list[Row]:
    """Ids, weights and domains only."""
    return tx.rows("overview.facts", channels=channel_ids(tx, channel), entity=entity)


def in_full(tx: Transaction, chosen: Iterable[Row], channel: str) -> list[Row]:
    """In the same order, without global facts that one of the channel's own outranks."""
    found = facts.by_ids(tx, order := [row["id"] for row in chosen])
    beaten = outranked(list(found.values()), ids.channel_id(tx.defaults["user"], channel))
    return [found[key] for key in order if key in found and (key not in beaten or channel == GLOBAL_CHANNEL)]
