"""The facts that stand in a channel's view, weightiest first."""

from collections.abc import Iterable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_infra.postgres.queries.overview import FactOutlineRow
from turnkeep_services.lookup import channels, entity_views, facts
from turnkeep_services.lookup.outranking import find_outranked_in_view


def load_outlines(tx: Transaction, channel: str, entity: UUID | None = None) -> list[FactOutlineRow]:
    """Ids, weights and domains only."""
    return tx.rows(queries.overview.facts, channels=channels.ids_seen_from(tx, channel), entity=entity)


def load_later_facts(tx: Transaction, doubted: Iterable[WeighedFactRow]) -> list[WeighedFactRow]:
    """The standing facts that probably outdate these."""
    later = facts.by_ids(tx, filter(None, (fact["maybe_superseded_by"] for fact in doubted)))
    return [fact for fact in later.values() if fact["status"] not in ("superseded", "trashed")]


def load_in_full(tx: Transaction, chosen: Iterable[FactOutlineRow], channel: str) -> list[WeighedFactRow]:
    """In the same order, without global facts that one of the channel's own outranks."""
    found = facts.by_ids(tx, order := [row["id"] for row in chosen])
    entity_views.rename_subjects(tx, found.values(), channel)
    beaten = find_outranked_in_view(tx.defaults["user"], channel, list(found.values()))
    return [found[key] for key in order if key in found and key not in beaten]
