"""Renaming, retyping, merging and un-merging entities, and scanning for duplicates."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.editing import EntityWithReferenceRow
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.editing import EntityEdit, Merged, PastMerge, Scan, Unmerge
from turnkeep_schemas.entities import Entity
from turnkeep_schemas.errors import Conflict, InvalidInput, NotFound
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language.references import label
from turnkeep_services.lookup import entities, facts, reviews
from turnkeep_services.memory.resolution.clustering import Judgement
from turnkeep_services.memory.resolution.splitting import Members, Split
from turnkeep_services.memory.revision import Revision


def _row(change: Change, entity: UUID) -> EntityWithReferenceRow:
    return change.tx.row(queries.editing.entity_with_reference, id=entities.find_entity(change.tx, entity)["id"])


def _members(change: Change, entity: UUID) -> list[UUID]:
    return [row["id"] for row in change.tx.rows(queries.editing.assignments_of, entity=entity)]


def _load_members(change: Change, entity: EntityWithReferenceRow) -> Members:
    rows = change.tx.rows(queries.editing.assignments_of, entity=entity["id"])
    references = {row["id"]: Reference(**row["reference"]) for row in rows}
    verdicts = change.tx.rows(queries.entities.verdicts, ids=list(references))
    merges = [Judgement(row["kept_id"], row["other_id"], same=True) for row in verdicts if row["same"]]
    return Members(references, entity["anchor_id"], merges, change.user_name)


def _anchor_on_full_name(change: Change, entity: EntityWithReferenceRow) -> UUID:
    """Move the entity's anchor from a short form to its full name, and return the anchor.

    A merge is a verdict on two anchors. One on "Ilka" would take that name away and leave Ilka Soby behind.
    """
    anchor = entity["anchor_id"]
    full = _load_members(change, entity).find_full_name(person=entity["base_type"] == "person")
    if not full:
        return anchor
    moved = change.tx.rows(queries.editing.swap_anchors, one=anchor, other=full)
    Revision(change).index(
        {row["anchor_id"]: Reference(name=row["chosen_name"]) for row in moved if row["chosen_name"]}
    )
    return full


def _resolve_again(change: Change, assignments: list[UUID]) -> None:
    revision = Revision(change)
    revision.reconsider(assignments)
    revision.apply_changes()


def edit_entity(runtime: Runtime, name: str, entity: UUID, wanted: EntityEdit, origin: Origin) -> Entity:
    with changing(runtime, ids.user_id(name), origin) as change:
        row = _row(change, entity)
        if wanted.type:
            change.vocabulary.require_type(wanted.type, "type")
        change.tx.run(queries.editing.set_chosen_name_and_type, id=row["id"], name=wanted.name, type=wanted.type)
        change.trail.add("entity.edited", entity=row["id"], fields=sorted(wanted.model_dump(exclude_none=True)))
        revision = Revision(change)
        if wanted.name:
            revision.index({row["anchor_id"]: Reference(name=wanted.name)})
        revision.reconsider([row["anchor_id"]])
        revision.apply_changes()
        return Entity.model_validate(entities.find_entity(change.tx, row["id"]))


def record_verdict(change: Change, kept: UUID, other: UUID, same: bool, by: str) -> None:
    """Record that two entities are one, or are not, in place of any earlier word on them."""
    first, second = _row(change, kept), _row(change, other)
    if first["id"] == second["id"]:
        if same:
            return
        raise Conflict("These are one entity by now; un-merge it to part them.")
    change.tx.run(
        queries.editing.drop_entity_verdicts, these=_members(change, first["id"]), those=_members(change, second["id"])
    )
    anchors = [first["anchor_id"], second["anchor_id"]]
    if same:
        anchors = [_anchor_on_full_name(change, first), _anchor_on_full_name(change, second)]
    change.tx.run(queries.editing.add_entity_verdicts, kept=anchors[:1], others=anchors[1:], same=same, judge=by)
    change.trail.add("entity.judged", entity=second["id"], other=first["id"], same=same, reason=f"judged by {by}")
    _resolve_again(change, anchors)


def merge_entities(runtime: Runtime, name: str, entity: UUID, into: UUID, origin: Origin) -> Entity:
    if entity == into:
        raise InvalidInput.at("into", "must be another entity")
    with changing(runtime, ids.user_id(name), origin) as change:
        record_verdict(change, into, entity, True, "caller")
        return Entity.model_validate(entities.find_entity(change.tx, into))


def list_merges(runtime: Runtime, name: str) -> list[PastMerge]:
    """The latest thousand, by rule or by hand."""
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        rows = tx.rows(queries.editing.merges)
    return [
        PastMerge.model_validate(row | {"name": row["chosen_name"] or label(Reference(**row["reference"]), name)})
        for row in rows
    ]


def unmerge_entity(runtime: Runtime, name: str, entity: UUID, what: Unmerge, origin: Origin) -> list[Entity]:
    """Returns the entity that stays and the one that was split off. The two are not merged again."""
    if what.name and what.fact:
        raise InvalidInput.at("fact", "give either this or `name`")
    with changing(runtime, ids.user_id(name), origin) as change:
        tx, whole = change.tx, _row(change, entity)
        members = _load_members(change, whole)
        split = _choose_split(change, members, whole["id"], entity, what)
        everyone = list(members.references)
        rest = [key for key in everyone if key not in split.leaving]
        tx.run(queries.editing.drop_entity_verdicts, these=rest, those=split.leaving)
        tx.run(
            queries.editing.add_entity_verdicts, kept=split.staying, others=split.leaving, same=False, judge="caller"
        )
        _resolve_again(change, everyone)
        if wronged := tx.column(queries.editing.drop_verdicts_across_owners, assignments=everyone):
            revision = Revision(change)
            revision.touch(wronged)
            revision.apply_changes()
        assigned = tx.rows(queries.entities.assignments, ids=everyone)
        now = {row["id"]: row["entity_id"] for row in assigned if row["entity_id"]}
        sides = (split.staying, split.leaving)
        return [Entity.model_validate(entities.find_entity(tx, now[side[0]])) for side in sides]


def _choose_split(change: Change, members: Members, whole: UUID, asked: UUID, what: Unmerge) -> Split:
    """`asked` is the id in the request, which differs from `whole` if that entity was merged away."""
    if what.fact:
        fact = facts.find_fact(change.tx, what.fact)["id"]
        if split := members.split_off_mention(change.tx.column(queries.editing.mentioned_by_fact, fact=fact)):
            return split
        raise InvalidInput.at("fact", "must mention this entity, and in other words than some other fact does")
    choices = ", ".join(members.list_names())
    if what.name:
        if split := members.split_off_name(what.name):
            return split
        raise InvalidInput.at("name", f"must be one of at least two names of this entity ({choices}); or give `fact`")
    for merged in change.tx.rows(queries.editing.merges_into, entity=whole):
        if asked in (whole, merged["id"]) and (split := members.split_off_entity(merged["anchor_id"])):
            return split
    if split := members.split_in_two():
        return split
    raise NotFound(f"No entity was merged into this one. To split off a part, give a `fact` or a `name` ({choices}).")


def scan_for_duplicates(runtime: Runtime, name: str, dry_run: bool, origin: Origin) -> Scan:
    """Judge every name again with today's rules: merge what they merge, and list what they leave open."""
    with changing(runtime, ids.user_id(name), origin, register=name, dry_run=dry_run) as change:
        everything = change.tx.rows(queries.entities.assignments, ids=change.tx.column(queries.editing.all_assignments))
        revision = Revision(change)
        revision.index({row["id"]: Reference(**row["reference"]) for row in everything})
        revision.apply_changes()
        before = {row["entity_id"] for row in everything if row["entity_id"]}
        after = {entity: change.tx.value(queries.entities.successor, id=entity) for entity in before}
        merged = [Merged(entity=entity, into=into) for entity, into in after.items() if into and into != entity]
        return Scan(dry_run=dry_run, merged=merged, suggestions=reviews.reviews_of_kind(change.tx, "merge"))
