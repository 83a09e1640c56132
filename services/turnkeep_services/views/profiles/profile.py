"""An entity's profile."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Row, Transaction
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.profiles import Profile, ProfileQuery
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.extraction.rules.text import shielding
from turnkeep_services.language import wordlists
from turnkeep_services.lookup import channels, entities, facts
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.lookup.outranking import find_outranked_in_view
from turnkeep_services.personal import agenda
from turnkeep_services.views.profiles import name_search

AMOUNT = wordlists.pattern("dossiers", "amount")

_CONTACTS = {"phone": "phones", "email": "emails", "url": "links"}
_OTHER_MATCHES = 10


def choose_entity(tx: Transaction, query: ProfileQuery) -> tuple[UUID, list[Row]]:
    """The entity that is meant, and the others that the name could mean."""
    if query.entity:
        return entities.find_entity(tx, query.entity)["id"], []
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


def build_profile(tx: Transaction, key: UUID, query: ProfileQuery, others: list[Row]) -> Profile:
    entity = entities.find_entity(tx, key, channels.summary_channel(query.channel))
    order = tx.column(queries.analysis.facts_of_entity, entity=key, channels=channels.ids_seen_from(tx, query.channel))
    found = facts.by_ids(tx, order)
    every = [found[fact] for fact in order if fact in found and found[fact]["validity"] != "retracted"]
    standing = [fact for fact in every if fact["status"] in ("current", "disputed")]
    beaten = find_outranked_in_view(tx.defaults["user"], query.channel, standing)
    standing = [fact for fact in standing if fact["id"] not in beaten]
    shown = standing[: query.limit]
    parts: defaultdict[str, list[Row]] = defaultdict(list)
    by_kind = defaultdict(list)
    for fact in standing:
        for part, value in _details(fact, key):
            if all(value != known["value"] for known in parts[part]) and len(parts[part]) < query.limit:
                parts[part].append({"value": value, "fact": fact["id"]})
    for fact in shown:
        by_kind[fact["kind"]].append(fact)
    dated = [fact | {"at": fact["occurred_at"]} for fact in every if fact["precision"] or fact["ended_at"]]
    tasks = [row for row in agenda.tracked(tx, query.channel) if row["kind"] == "task" and key in row["entity_ids"]]
    tasks = [task for task in tasks if task["status"] in agenda.UNFINISHED]
    relations = _relations(tx, key, standing)
    counts = Counter(f"{fact['status']}_facts" for fact in every)
    counts.update(
        turns=len({s["turn"] for fact in every for s in fact["sources"]}),
        relations=len(relations),
        open_tasks=len(tasks),
    )
    return Profile.model_validate(
        {
            **parts,
            "entity": entity,
            "facts": shown,
            "other_matches": others,
            "summary": entity["summary"],
            "reading": (tx.first(queries.notes.reading, entity=key) or {}).get("text"),
            "relations": relations[: query.limit],
            "timeline": sorted(dated, key=lambda fact: fact["at"])[-query.limit :],
            "facts_by_kind": by_kind,
            "open_tasks": tasks,
            "counts": +counts,
        }
    )


def _details(fact: Row, entity: UUID) -> Iterator[tuple[str, str]]:
    """A phone number is its subject's. An amount concerns everyone whom the fact names."""
    if not fact["negated"]:
        yield from (("amounts", amount) for amount in AMOUNT.findall(fact["text"]))
        if entity in (fact["subject_id"], fact["owner_id"]):
            found = shielding.literals(AMOUNT.sub("", fact["text"]))
            yield from ((_CONTACTS[kind], value) for kind, value in found if kind in _CONTACTS)


def _relations(tx: Transaction, entity: UUID, standing: list[Row]) -> list[Row]:
    ties = [f for f in standing if f["object_id"] and entity in (f["subject_id"], f["object_id"]) and not f["negated"]]
    named = entities.by_ids(tx, {fact["object_id"] for fact in ties} | {fact["subject_id"] for fact in ties})
    found: dict[object, Row] = {}
    for fact in ties:
        outgoing = fact["subject_id"] == entity
        if other := named.get(fact["object_id" if outgoing else "subject_id"]):
            relation = {"relation": fact["relation"], "entity": other["id"], "outgoing": outgoing}
            found.setdefault(tuple(relation.values()), relation | {"name": other["name"], "fact": fact["id"]})
    return list(found.values())
