"""Loads the assignments near a change, clusters them again, and saves what moved."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction, as_json
from turnkeep_infra.postgres.queries.entities import MovedAssignmentRow, NewEntityRow, NewSuggestionRow
from turnkeep_infra.postgres.rows import EntityRow
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_services.core.change import Change
from turnkeep_services.memory import stable_ids
from turnkeep_services.memory.resolution.clustering import Clusters, Judgement, Node, cluster_references
from turnkeep_services.memory.resolution.describe import describe
from turnkeep_services.memory.resolution.keys import strip_guesses
from turnkeep_services.memory.resolution.neighbourhood import find_neighbourhood


def assignment_id(user: UUID, reference: Reference) -> UUID:
    return ids.derive("assignment", user, reference.model_dump(exclude_defaults=True))


def resolve_entities(change: Change, changed: set[UUID], unmentioned: list[UUID]) -> list[UUID]:
    """Drop the unmentioned assignments and judge their neighbours again. Returns those that changed entity."""
    if not changed and not unmentioned:
        return []
    tx = change.tx
    near = list(find_neighbourhood(change, {*changed, *unmentioned}) - set(unmentioned))
    if unmentioned:
        _hand_on_partings(tx, unmentioned, near)
    bereft = tx.column(queries.entities.delete_assignments, ids=unmentioned) if unmentioned else []
    rows = tx.rows(queries.entities.assignments, ids=near)
    previous = {row["id"]: row["entity_id"] for row in rows}
    judgements = [
        Judgement(kept=row["kept_id"], other=row["other_id"], same=row["same"])
        for row in tx.rows(queries.entities.verdicts, ids=near)
    ]
    references = {row["id"]: Reference.model_validate(row["reference"]) for row in rows}
    known = tx.rows(queries.entities.to_resolve, ids=[*previous.values(), *bereft], assignments=near + unmentioned)
    chosen = {row["anchor_id"]: row["chosen_name"] for row in known if row["chosen_name"]}
    clusters = cluster_references(references, judgements, change.user_name, change.vocabulary, chosen)
    merges = [j for j in judgements if j.same and previous.get(j.other) != previous.get(j.kept)]
    merged_away = {previous.get(j.other) for j in merges}
    # A merge of two Ilkas can draw in a plain "Ilka" who is older than both. The id that was asked for still stays.
    kept = {previous.get(j.kept) for j in merges}
    # An entity that is being un-merged gets its id back, even from a part of it that stood alone in the meantime.
    partings = [j for j in judgements if not j.same and previous.get(j.kept)]
    splitting_off = {j.other for j in partings if previous.get(j.other) == previous[j.kept]}
    dormant = {row["id"] for row in known if row["merged_into"] and row["anchor_id"] not in splitting_off}
    known.sort(key=lambda row: (row["id"] in dormant, row["id"] in merged_away, row["id"] not in kept, row["number"]))
    groups = [[node.id for node in group] for group in clusters.groups]
    heirs = stable_ids.inherit_ids(groups, {row["id"]: row["anchor_id"] for row in known}, previous)
    entities = {row["id"]: row for row in known}
    _save_entities(change, clusters, heirs.ids, entities, previous)
    _retire_entities(change, heirs, entities)

    now = {
        node.id: (entity, node.reason)
        for entity, group in zip(heirs.ids, clusters.groups, strict=True)
        for node in group
    }
    moved: list[MovedAssignmentRow] = [
        {"id": key, "entity_id": e, "reason": why} for key, (e, why) in now.items() if previous[key] != e
    ]
    tx.write(queries.entities.assign, moved)
    for row in moved:
        if row["reason"] != "new":
            change.trail.add("entity.matched", entity=row["entity_id"], reason=row["reason"])
    suggestions = [_suggestion(now[first][0], now[second][0], why) for first, second, why in clusters.suggestions]
    if suggestions or entities:
        tx.run(queries.entities.set_suggestions, entities=list(entities), rows=as_json(suggestions))
    return [row["id"] for row in moved if previous[row["id"]]]


def _hand_on_partings(tx: Transaction, unmentioned: list[UUID], near: list[UUID]) -> None:
    """Pass each verdict that parts an unmentioned assignment to one with the same wording.

    A turn that is read again may give a name another type, and so another assignment. The verdict must outlast that.
    """
    parted = tx.rows(queries.entities.parted_assignments, ids=unmentioned)
    if not parted:
        return
    remaining = tx.rows(queries.entities.assignments, ids=near)
    wordings = {row["id"]: strip_guesses(Reference.model_validate(row["reference"])) for row in parted + remaining}
    for old in parted:
        heirs = [
            row["id"]
            for row in remaining
            if wordings[row["id"]] == wordings[old["id"]] and row["entity_id"] in (None, old["entity_id"])
        ]
        if heirs:
            tx.run(queries.entities.copy_partings, old=old["id"], heir=min(heirs))


def _save_entities(
    change: Change,
    clusters: Clusters,
    entity_ids: list[UUID],
    known: dict[UUID, EntityRow],
    previous: dict[UUID, UUID | None],
) -> None:
    rows: list[NewEntityRow] = []
    for entity, group in zip(entity_ids, clusters.groups, strict=True):
        old = known.get(entity)
        row = _entity_row(change, entity, group, old)
        if old and row.items() <= old.items():
            continue
        rows.append(row)
        source = None
        if not old or old["merged_into"]:
            source = next((previous[node.id] for node in group if previous[node.id] not in (None, entity)), None)
        if source:
            change.trail.add("entity.split", entity=entity, split_from=source)
        else:
            change.trail.add("entity.updated" if old else "entity.created", entity=entity)
    change.tx.write(queries.entities.save, rows)
    change.project("entity", (row["id"] for row in rows))
    change.stale_summaries.update(row["id"] for row in rows)


def _entity_row(change: Change, entity: UUID, group: list[Node], old: EntityRow | None) -> NewEntityRow:
    # The id follows the anchor, and a speaker must keep theirs when one of their names is split off.
    anchor = max(group, key=lambda node: (node.reference.is_user, node.reference.speaker)).id
    turn, chosen_name, chosen_type = None, None, None
    if old:
        turn, chosen_name, chosen_type = old["turn_id"], old["chosen_name"], old["chosen_type"]
        if any(node.id == old["anchor_id"] for node in group):
            anchor = old["anchor_id"]
    described = describe(group, change.user_name, change.vocabulary, chosen_name, chosen_type)
    return {
        "id": entity,
        "anchor_id": anchor,
        "merged_into": None,
        "turn_id": turn,
        "name": described.name,
        "type": described.type,
        "base_type": described.base_type,
        "aliases": described.aliases,
        "roles": described.roles,
        "is_user": described.is_user,
    }


def _retire_entities(change: Change, heirs: stable_ids.Lineage, known: dict[UUID, EntityRow]) -> None:
    absorbed = {old: into for old, into in heirs.absorbed.items() if known[old]["merged_into"] != into}
    change.tx.write(queries.entities.absorb, [{"id": old, "merged_into": into} for old, into in absorbed.items()])
    for old, into in absorbed.items():
        if not known[old]["merged_into"]:
            change.trail.add("entity.merged", entity=old, merged_into=into)
    if heirs.gone:
        change.tx.run(queries.entities.delete, ids=heirs.gone)
    for entity in heirs.gone:
        if not known[entity]["merged_into"]:
            change.removed["entities"] += 1
            change.trail.add("entity.removed", entity=entity, reason="nothing mentions it")
    change.project("entity", [*absorbed, *heirs.gone])


def _suggestion(first: UUID, second: UUID, reason: str) -> NewSuggestionRow:
    key = ids.derive("suggestion", *sorted((first, second)))
    return {"id": key, "first_id": first, "second_id": second, "reason": reason}
