"""An entity's private and public summaries are rewritten together."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from turnkeep_infra.models.llm import Llm
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_infra.postgres.queries.summaries import NewSummaryRow
from turnkeep_infra.postgres.rows import SummaryRow
from turnkeep_schemas.claims import PUBLIC_TYPES
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import Change, changing, scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup.outranking import find_outranked
from turnkeep_services.memory.summaries import by_llm, compose, pins
from turnkeep_services.memory.summaries.compose import Draft
from turnkeep_services.memory.summaries.pins import Key, get_key

_PATIENCE_SECONDS = 60
# More than a summary holds, since the public one draws on only some of them.
_FACTS_READ = 5 * compose.MOST_FACTS


def rewrite_queued(runtime: Runtime, user: UUID, limit: int) -> int:
    """Returns the number of entities taken."""
    with runtime.db.snapshot(**scope(user)) as tx:
        due = tx.rows(queries.summaries.due, patience=_PATIENCE_SECONDS, limit=limit)
        if not due:
            return 0
        entities = [row["entity_id"] for row in due]
        drafts = draft_summaries(tx, entities)
        stored = (
            {get_key(row): row for row in tx.rows(queries.summaries.of_entities, ids=entities)} if runtime.llm else {}
        )
    if llm := runtime.llm:
        drafts = {key: _by_llm(llm, key, new, stored.get(key), runtime.clock()) for key, new in drafts.items()}
    with changing(runtime, user, WORKER) as change:
        # An entity that changed while its drafts were written stays in the queue.
        done = set(change.tx.column(queries.summaries.finish, rows=as_json(due)))
        save_summaries(change, done, drafts)
        if len(done) < len(due) or len(due) == limit:
            change.wakes.add("summarize")
    return len(due)


def _by_llm(llm: Llm, key: Key, new: Draft, old: SummaryRow | None, now: datetime) -> Draft:
    """No call for a lone fact, which is prose already, nor for wording that is pinned."""
    if len(new.cites) < 2 or (old and pins.is_pinned(old, now)):
        return new
    return by_llm.reword_summary(llm, new, key[2])


def rewrite_now(change: Change) -> None:
    """Rewrite the change's stale summaries inside it, by rule: no model is called while a transaction is open."""
    entities = set(change.stale_summaries)
    save_summaries(change, entities, draft_summaries(change.tx, entities))
    # With an LLM they are queued all the same, to be reworded. That also voids a draft from before the change.
    if not change.runtime.settings.llm_url:
        change.tx.run(queries.summaries.unqueue, ids=list(entities))
        change.stale_summaries.clear()


def draft_summaries(tx: Transaction, entities: Collection[UUID]) -> dict[Key, Draft]:
    """A summary for each channel that has facts of its own on the entity; the others read the global one."""
    shared = tx.defaults["global"]
    facts = defaultdict(list)
    for fact in tx.rows(queries.summaries.facts, ids=list(entities), limit=_FACTS_READ):
        facts[fact["entity_id"]].append(fact)
    drafts: dict[Key, Draft] = {}
    for entity in tx.rows(queries.summaries.subjects, ids=list(entities)):
        for channel in {fact["channel_id"] for fact in facts[entity["id"]] if not fact["is_brought_along"]}:
            view = [fact for fact in facts[entity["id"]] if fact["channel_id"] in (channel, shared)]
            beaten = find_outranked(view, channel)
            view = [fact for fact in view if fact["id"] not in beaten]
            drafts[entity["id"], channel, "private"] = compose.compose_private(entity, view)
            if entity["base_type"] in PUBLIC_TYPES:
                drafts[entity["id"], channel, "public"] = compose.compose_public(
                    entity, compose.publishable(entity, view)
                )
    return drafts


def save_summaries(change: Change, entities: Collection[UUID], drafts: dict[Key, Draft]) -> None:
    stored = {get_key(row): row for row in change.tx.rows(queries.summaries.of_entities, ids=list(entities))}
    pinned = pins.settle_pins(change, entities, stored.values())
    written: list[NewSummaryRow] = []
    for key, new in drafts.items():
        entity, channel, audience = key
        old = stored.get(key)
        same = old and (old["text"], tuple(old["cites"]), old["pinned_until"]) == (new.text, new.cites, None)
        if entity in entities and key not in pinned and not same:
            written.append(
                {
                    "entity_id": entity,
                    "channel_id": channel,
                    "audience": audience,
                    "text": new.text,
                    "cites": list(new.cites),
                    "author": new.author,
                    "pinned_until": None,
                }
            )
            change.trail.add("summary.written", entity=entity, audience=audience, facts=len(new.cites))
    dropped = [row for key, row in stored.items() if key not in drafts and key not in pinned]
    change.tx.write(queries.summaries.save, written)
    change.tx.write(queries.summaries.delete, dropped)
    change.project("entity", [row["entity_id"] for row in written] + [row["entity_id"] for row in dropped])
