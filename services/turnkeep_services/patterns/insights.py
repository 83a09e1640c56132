"""Insights: recurring themes found by the hourly pass, and observations that callers add."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

import numpy as np

from turnkeep_infra.models.embedders import unit
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.patterns import InsightRow, ThemeFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.errors import InvalidInput, NotFound
from turnkeep_schemas.patterns import Insight, InsightQuery, NewInsight
from turnkeep_services.core import paging, redaction
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import entity_views, facts
from turnkeep_services.patterns.themes import themes

_LATEST_FACTS = 5000


def learn_insights(change: Change) -> int:
    """A theme keeps its id, and whether it was seen, as it grows. Returns how many changed."""
    tx, settings = change.tx, change.runtime.settings
    changed, kept = 0, []
    for theme in themes(_load_theme_facts(tx, settings.vector_space), settings.insight_facts):
        vectors = [fact["vector"].to_numpy() for fact in theme.facts if fact["vector"]]
        kept.append(ids.derive("theme", theme.channel, theme.label))
        changed += tx.run(
            queries.patterns.save_insight,
            id=kept[-1],
            channel=theme.channel,
            origin="pattern",
            text=theme.text,
            cites=sorted(fact["id"] for fact in theme.facts),
            model=settings.vector_space if vectors else None,
            vector=unit(np.mean(vectors, axis=0)) if vectors else None,
        )
    return changed + tx.run(queries.patterns.drop_themes, kept=kept)


def _load_theme_facts(tx: Transaction, model: str) -> list[ThemeFactRow]:
    """Load the latest facts, each with the names that its own channel has for its entities."""
    rows = tx.rows(queries.patterns.theme_facts, model=model, limit=_LATEST_FACTS)
    by_channel = defaultdict(list)
    for row in rows:
        by_channel[row["channel"]].append(row)
    for channel, own in by_channel.items():
        described = entity_views.load_descriptions(tx, {key for row in own for key in row["named_ids"]}, channel)
        for row in own:
            for at, key in enumerate(row["named_ids"]):
                if key in described:
                    row["names"][at] = described[key]["name"]
    return rows


def by_ids(tx: Transaction, wanted: Iterable[UUID]) -> dict[UUID, InsightRow]:
    return {
        row["id"]: row for row in tx.rows(queries.patterns.insights, ids=list(wanted), seen=None, after=0, limit=None)
    }


def add_insight(runtime: Runtime, name: str, insight: NewInsight, origin: Origin) -> Insight:
    """The same words again, in the same channel, are the same insight."""
    insight = insight.model_copy(update={"text": redaction.redact_text(runtime.settings, insight.text)})
    (vector,) = runtime.embedder.passages([insight.text])
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        channel = change.channel(insight.channel)
        key = ids.derive("insight", channel, insight.text.casefold().split())
        cited = [facts.find_fact(change.tx, fact) for fact in insight.facts]
        if any(fact["status"] == "trashed" for fact in cited):
            raise InvalidInput.at("facts", "one of them is in the trash")
        cites = sorted({fact["id"] for fact in cited})
        fields = {"id": key, "channel": channel, "origin": "caller", "text": insight.text, "cites": cites}
        if change.tx.run(queries.patterns.save_insight, **fields, model=runtime.settings.vector_space, vector=vector):
            change.trail.add("insight.added", insight=key)
        return Insight.model_validate(by_ids(change.tx, [key])[key])


def list_insights(runtime: Runtime, name: str, query: InsightQuery, found: list[UUID] | None = None) -> Page[Insight]:
    """`found` are the results of a search, to be shown in their order."""
    (after,) = paging.read_cursor(query.cursor, 0)
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        rows = tx.rows(queries.patterns.insights, ids=found, seen=query.seen, after=after, limit=query.limit + 1)
    return paging.make_page(
        Insight, sorted(rows, key=lambda row: found.index(row["id"])) if found else rows, query, "number"
    )


def mark_seen(runtime: Runtime, name: str, insight: UUID, seen: bool, origin: Origin) -> Insight:
    with changing(runtime, ids.user_id(name), origin) as change:
        if not by_ids(change.tx, [insight]) or not change.tx.run(queries.patterns.mark_seen, id=insight, seen=seen):
            raise NotFound("This user has no such insight.")
        change.trail.add("insight.marked", insight=insight, seen=seen)
        return Insight.model_validate(by_ids(change.tx, [insight])[insight])


def delete_insight(runtime: Runtime, name: str, insight: UUID, origin: Origin) -> None:
    with changing(runtime, ids.user_id(name), origin) as change:
        if not change.tx.run(queries.erasure.delete_insights, ids=[insight]):
            raise NotFound("This user has no such insight.")
        change.tx.run(queries.users.mark_purged)
        change.trail.add("insight.erased", insight=insight)
