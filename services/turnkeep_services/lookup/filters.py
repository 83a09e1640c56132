"""Narrows a recall or a context block to the turns that a caller picks, and to the facts that were said in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Parameters, Transaction, as_json
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_schemas.context import ContextRequest
from turnkeep_schemas.recall import RecallRequest
from turnkeep_services.lookup import channels


@dataclass(frozen=True)
class Filter:
    """Summaries, notes and patterns are made from many turns, so none of them passes a filter."""

    metadata: dict[str, Any]
    channel: str | None

    def find_all_turns(self, tx: Transaction) -> set[UUID]:
        return set(tx.column(queries.filters.all_turns, **self._parameters(tx)))

    def find_among(self, tx: Transaction, turns_and_facts: Iterable[UUID]) -> set[UUID]:
        return set(tx.column(queries.filters.among, ids=list(turns_and_facts), **self._parameters(tx)))

    def _parameters(self, tx: Transaction) -> Parameters:
        return {"metadata": as_json(self.metadata), "channel": channels.filter_id(tx.defaults["user"], self.channel)}


def read_filter(request: RecallRequest | ContextRequest) -> Filter | None:
    """Return None for a request that takes its channel's whole view."""
    is_one_channel = not request.include_global and request.channel not in (GLOBAL_CHANNEL, ALL_CHANNELS)
    if not request.metadata and not is_one_channel:
        return None
    return Filter(request.metadata or {}, request.channel if is_one_channel else None)
