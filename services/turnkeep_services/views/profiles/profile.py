"""An entity's profile."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.profiles import Profile, ProfileQuery
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.extraction.rules.text import shielding
from turnkeep_services.language import wordlists
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.lookup import channels, entities, entity_views, facts
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.lookup.outranking import find_outranked_in_view
from turnkeep_services.personal import agenda
from turnkeep_services.views.profiles import name_search

AMOUNT = wordlists.pattern("dossiers", "amount")

_CONTACTS = {"phone": "phones", "email": "emails", "url": "links"}
_OTHER_MATCHES = 10


class _Detail(TypedDict):
    value: str
    fact: UUID


class _Relation(TypedDict):
    relation: str
    entity: UUID
    outgoing: bool
    name: str
    fact: UUID


def choose_entity(tx: Transaction, query: ProfileQuery) -> tuple[UUID, list[name_search.MatchedEntity]]:
    """The entity that is meant, and the others that the name could mean."""
    if query.entity:
        return entities.find_entity(tx, query.entity, query.channel)["id"], []
    found = name_search.find_matches(
        query.name or "", (row for row in name_search.in_view(tx, query.channel) if not row["trashed"])
    )
    if not found:
        raise NotFound("This user has no entity with a name like that.")
    return found[0]["id"], found[1 : 1 + _OTHER_MATCHES]


def get_profile(runtime: Runtime, name: str, query: ProfileQuery, origin: Origin) -> Profile:
    with read_view(runtime, name, query.channel, origin, "profile") as tx:
        entity, others = choose_entity(tx, query)
        return build_profile(tx, entity, query, others)


@masked
def build_profile(tx: Transaction, key: UUID, query: ProfileQuery, others: list[name_search.MatchedEntity]) -> Profile:
    entity = entities.find_entity(tx, key, query.channel)
    order = tx.column(queries.analysis.facts_of_entity, entity=key, channels=channels.ids_seen_from(tx, query.channel))
    found = facts.by_ids(tx, order)
    entity_views.rename_subjects(tx, found.values(), query.channel)
    every = [found[fact] for fact in order if fact in found and found[fact]["validity"] != "retracted"]
    standing = [fact for fact in every if fact["status"] in ("current", "disputed")]
    beaten = find_outranked_in_view(tx.defaults["user"], query.channel, standing)
    standing = [fact for fact in standing if fact["id"] not in beaten]
    shown = standing[: query.limit]
    parts: defaultdict[str, list[_Detail]] = defaultdict(list)
    by_kind = defaultdict(list)
    for fact in standing:
        for part, value in _details(fact, key):
            if all(value != known["value"] for known in parts[part]) and len(parts[part]) < query.limit:
                parts[part].append({"value": value, "fact": fact["id"]})
    for fact in shown:
        by_kind[fact["kind"]].append(fact)
    dated = [fact for fact in every if fact["precision"] or fact["ended_at"]]
    dated.sort(key=lambda fact: fact["occurred_at"])
    tasks = [row for row in agenda.tracked(tx, query.channel) if row["kind"] == "task" and key in row["entity_ids"]]
    tasks = [task for task in tasks if task["status"] in agenda.UNFINISHED]
    relations = _relations(tx, key, standing, query.channel)
    counts = Counter(f"{fact['status']}_facts" for fact in every)
    counts.update(
        turns=len({s["turn"] for fact in every for s in fact["sources"]}),
        relations=len(relations),
        open_tasks=len(tasks),
    )
    reading = tx.first(queries.notes.reading, entity=key)
    return Profile.model_validate(
        {
            **parts,
            "entity": entity,
            "facts": shown,
            "other_matches": others,
            "summary": entity["summary"],
            "reading": reading["text"] if reading else None,
            "relations": relations[: query.limit],
            "timeline": [{**fact, "at": fact["occurred_at"]} for fact in dated[-query.limit :]],
            "facts_by_kind": by_kind,
            "open_tasks": tasks,
            "counts": +counts,
        }
    )


def _details(fact: WeighedFactRow, entity: UUID) -> Iterator[tuple[str, str]]:
    """A phone number is its subject's. An amount concerns everyone whom the fact names."""
    if not fact["negated"]:
        # Or a card's digits would pass for a phone number, and the password in a URL for an email address.
        text = mask_secrets(fact["text"])
        yield from (("amounts", amount) for amount in AMOUNT.findall(text))
        if entity in (fact["subject_id"], fact["owner_id"]):
            found = shielding.literals(AMOUNT.sub("", text))
            yield from ((_CONTACTS[kind], value) for kind, value in found if kind in _CONTACTS)


def _relations(tx: Transaction, entity: UUID, standing: list[WeighedFactRow], channel: str) -> list[_Relation]:
    ties: list[tuple[WeighedFactRow, UUID]] = []
    for fact in standing:
        subject, target = fact["subject_id"], fact["object_id"]
        if target and entity in (subject, target) and not fact["negated"]:
            ties.append((fact, target if subject == entity else subject))
    named = entities.by_ids(tx, {other for _, other in ties}, channel)
    found: dict[tuple[str, UUID, bool], _Relation] = {}
    for fact, other in ties:
        if other in named:
            relation, outgoing = fact["relation"], fact["subject_id"] == entity
            found.setdefault(
                (relation, other, outgoing),
                _Relation(
                    relation=relation, entity=other, outgoing=outgoing, name=named[other]["name"], fact=fact["id"]
                ),
            )
    return list(found.values())
