"""Reading an entity's summaries and history, and setting their wording by hand."""

from datetime import timedelta
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.summaries import NewSummaryRow, SummaryInViewRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import Page
from turnkeep_schemas.claims import PUBLIC_TYPES
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.summaries import Audience, Pin, PublicEntity, PublicQuery, Summary, Timeline
from turnkeep_services.core import paging
from turnkeep_services.core.audit import WORKER, Origin
from turnkeep_services.core.change import changing, scope
from turnkeep_services.core.masking import mask_replies, masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.lookup import entities, entity_views, facts
from turnkeep_services.memory.summaries import pins, rewrite


def _in_view(tx: Transaction, entity: UUID, channel: str) -> dict[Audience, SummaryInViewRow]:
    rows = tx.rows(queries.summaries.in_view, entity=entity, channel=ids.channel_id(tx.defaults["user"], channel))
    return {row["audience"]: row for row in rows}


def list_summaries(runtime: Runtime, name: str, entity: UUID, channel: str) -> list[Summary]:
    with runtime.db.snapshot(**scope(ids.user_id(name))) as tx:
        found = _in_view(tx, entities.find_entity(tx, entity)["id"], channel)
    return mask_replies([Summary.model_validate(row) for _, row in sorted(found.items()) if row["text"]])


@masked
def get_timeline(runtime: Runtime, name: str, entity: UUID, channel: str, limit: int) -> Timeline:
    """The latest `limit` facts and revisions."""
    user = ids.user_id(name)
    with runtime.db.snapshot(**scope(user)) as tx:
        view = {
            "entity": entities.find_entity(tx, entity)["id"],
            "channel": ids.channel_id(user, channel),
            "limit": limit,
        }
        order = tx.column(queries.summaries.timeline, **view)[::-1]
        found = facts.by_ids(tx, order)
        entity_views.rename_subjects(tx, found.values(), channel)
        revisions = tx.rows(queries.summaries.revisions, **view)[::-1]
    return Timeline.model_validate({"facts": [found[fact] for fact in order], "revisions": revisions})


def list_public_summaries(runtime: Runtime, name: str, query: PublicQuery) -> Page[PublicEntity]:
    user = ids.user_id(name)
    (after,) = paging.read_cursor(query.cursor, 0)
    with runtime.db.autocommit(**scope(user)) as tx:
        channel = ids.channel_id(user, query.channel)
        rows = tx.rows(
            queries.summaries.public_page, channel=channel, types=list(PUBLIC_TYPES), after=after, limit=query.limit + 1
        )
        described = entity_views.load_descriptions(tx, (row["id"] for row in rows), query.channel)
    for row in rows:
        if description := described.get(row["id"]):
            row["name"], row["type"] = description["name"], description["type"]
    return paging.make_page(PublicEntity, rows, query, "number")


def pin_summary(runtime: Runtime, name: str, entity: UUID, audience: Audience, wanted: Pin, origin: Origin) -> Summary:
    with changing(runtime, ids.user_id(name), origin) as change:
        tx, row = change.tx, entities.find_entity(change.tx, entity)
        if audience == "public" and row["base_type"] not in PUBLIC_TYPES:
            raise InvalidInput.at("audience", f"a {row['base_type']} has no public summary")
        present = _in_view(tx, row["id"], wanted.channel).get(audience)
        if not (text := wanted.text or (present and present["text"])):
            raise InvalidInput.at("text", "there is no wording to pin, so give one")
        channel = change.channel(wanted.channel)
        cites = present["cites"] if present else []
        if not present or text != present["text"]:
            cites = pins.choose_cites(tx, row["id"], channel, text, cites)
        pinned: NewSummaryRow = {
            "entity_id": row["id"],
            "channel_id": channel,
            "audience": audience,
            "text": mask_secrets(text),
            "cites": cites,
            "author": "caller",
            "pinned_until": tx.now + timedelta(days=runtime.settings.pin_days),
        }
        tx.run(queries.summaries.drop_held_pin, entity=row["id"], channel=channel, audience=audience)
        tx.write(queries.summaries.save, [pinned])
        change.trail.add("summary.pinned", entity=row["id"], audience=audience)
        change.project("entity", [row["id"]])
        return Summary.model_validate(_in_view(tx, row["id"], wanted.channel)[audience])


def unpin_summary(runtime: Runtime, name: str, entity: UUID, audience: Audience, channel: str, origin: Origin) -> None:
    with changing(runtime, ids.user_id(name), origin) as change:
        key = entities.find_entity(change.tx, entity)["id"]
        place = {"entity": key, "channel": ids.channel_id(change.user, channel), "audience": audience}
        if change.tx.run(queries.summaries.unpin, **place) + change.tx.run(queries.summaries.drop_held_pin, **place):
            change.trail.add("summary.unpinned", entity=key, audience=audience)
            change.stale_summaries.add(key)
            rewrite.rewrite_now(change)


def refresh_expired(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    with runtime.db.autocommit(user=user) as tx:
        expired = tx.column(queries.summaries.expired_pins)
    if expired and not dry_run:
        with changing(runtime, user, WORKER) as change:
            change.stale_summaries.update(expired)
    return {"refreshed": len(expired)}
