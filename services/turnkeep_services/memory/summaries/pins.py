"""A pinned summary stands aside while it gives a fact that is retracted or in the trash, and returns with the fact.

Meanwhile the pin is held on its revision, where erasure and export already reach it.
"""

from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.summaries import SummaryFactRow, SummarySubjectRow, WithdrawnFactRow
from turnkeep_infra.postgres.rows import SummaryRow
from turnkeep_schemas.claims import PUBLIC_TYPES
from turnkeep_schemas.summaries import Audience
from turnkeep_services.core.change import Change
from turnkeep_services.language import search_terms

Key = tuple[UUID, UUID, Audience]
"""Entity, channel and audience."""

_FACTS_READ = 500


def get_key(row: SummaryRow) -> Key:
    return row["entity_id"], row["channel_id"], row["audience"]


def is_pinned(row: SummaryRow, now: datetime) -> bool:
    return row["pinned_until"] is not None and row["pinned_until"] > now


def settle_pins(change: Change, entities: Collection[UUID], stored: Iterable[SummaryRow]) -> set[Key]:
    """Hold the pins that no longer stand, and put back those that stand again. Returns the keys of all that stand."""
    tx = change.tx
    shown = {get_key(row): row for row in stored if is_pinned(row, tx.now)}
    held = {get_key(row): row for row in tx.rows(queries.summaries.held_pins, ids=list(entities))}
    if not (pins := held | shown):
        return set()
    subjects = {row["id"]: row for row in tx.rows(queries.summaries.subjects, ids=[key[0] for key in pins])}
    standing = set()
    for key, pin in pins.items():
        entity, channel, audience = key
        subject = subjects.get(entity)
        # No pin keeps a public summary on something that has been retyped to a person.
        if audience == "public" and not (subject and subject["base_type"] in PUBLIC_TYPES):
            continue
        place = {"entity": entity, "channel": channel, "audience": audience}
        if subject and _gives_withdrawn_fact(tx, pin, subject):
            if key in shown:
                tx.run(queries.summaries.hold_pin, **place)
                change.trail.add("summary.unpinned", entity=entity, audience=audience, reason="a fact was withdrawn")
            continue
        standing.add(key)
        if key not in shown:
            tx.run(queries.summaries.drop_held_pin, **place)
            tx.write(queries.summaries.save, [pin])
            change.trail.add("summary.pinned", entity=entity, audience=audience, reason="its facts are back")
            change.project("entity", [entity])
    return standing


def choose_cites(tx: Transaction, entity: UUID, channel: UUID, text: str, inherited: list[UUID]) -> list[UUID]:
    """Choose what new wording cites: the facts of the summary that it replaces, and any other that it repeats."""
    withdrawn = {fact["id"] for fact in tx.rows(queries.summaries.withdrawn_facts, ids=inherited)}
    subject = tx.row(queries.summaries.subjects, ids=[entity])
    written, own_name = _find_terms(text), _find_terms(subject["name"])
    repeated = [
        fact["id"]
        for fact in _list_standing_facts(tx, entity, channel)
        if (terms := _find_terms(fact["text"]) - own_name) and terms <= written
    ]
    return [fact for fact in dict.fromkeys([*inherited, *repeated]) if fact not in withdrawn]


def _gives_withdrawn_fact(tx: Transaction, pin: SummaryRow, subject: SummarySubjectRow) -> bool:
    if not (withdrawn := tx.rows(queries.summaries.withdrawn_facts, ids=pin["cites"])):
        return False
    footing = tx.row(queries.summaries.pin_footing, entity=pin["entity_id"], text=pin["text"])
    if footing["is_composed"] or not footing["has_facts"]:
        return True
    standing = _list_standing_facts(tx, pin["entity_id"], pin["channel_id"])
    return any(_gives_fact(pin["text"], fact, subject["name"], standing) for fact in withdrawn)


def _gives_fact(text: str, fact: WithdrawnFactRow, name: str, standing: list[SummaryFactRow]) -> bool:
    """Whether hand-written wording has a word of this fact that no standing fact accounts for.

    The fact's object counts first: "likes short answers" does not give "I like tea".
    """
    alike = [other["text"] for other in standing if other["negated"] == fact["negated"]]
    accounted_for = _find_terms(" ".join([name, *alike]))
    telling = (_find_terms(fact["object"]) - accounted_for) or (_find_terms(fact["text"]) - accounted_for)
    return not telling.isdisjoint(_find_terms(text))


def _list_standing_facts(tx: Transaction, entity: UUID, channel: UUID) -> list[SummaryFactRow]:
    facts = tx.rows(queries.summaries.facts, ids=[entity], limit=_FACTS_READ)
    return [fact for fact in facts if fact["channel_id"] in (channel, tx.defaults["global"])]


def _find_terms(text: str) -> set[str]:
    words = [word for word in search_terms.split(text) if word not in search_terms.STOP_WORDS]
    return set(search_terms.text_terms(" ".join(words)))
