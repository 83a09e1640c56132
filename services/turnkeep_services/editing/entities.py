"""Renaming, retyping, merging and un-merging entities, and scanning for duplicates."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.editing import EntityWithReferenceRow
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.editing import EntityEdit, Merged, PastMerge, Scan
from turnkeep_schemas.entities import Entity
from turnkeep_schemas.errors import Conflict, InvalidInput, NotFound
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import names
from turnkeep_services.lookup import entities, reviews
from turnkeep_services.memory.resolution.describe import label
from turnkeep_services.memory.revision import Revision


def _row(change: Change, entity: UUID) -> EntityWithReferenceRow:
    return change.tx.row(queries.editing.entity_with_reference, id=entities.find_entity(change.tx, entity)["id"])


def _members(change: Change, entity: UUID) -> list[UUID]:
    return [row["id"] for row in change.tx.rows(queries.editing.assignments_of, entity=entity)]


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
    change.tx.run(
        queries.editing.add_entity_verdicts,
        kept=[first["anchor_id"]],
        others=[second["anchor_id"]],
        same=same,
        judge=by,
    )
    change.trail.add("entity.judged", entity=second["id"], other=first["id"], same=same, reason=f"judged by {by}")
    _resolve_again(change, [first["anchor_id"], second["anchor_id"]])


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


def unmerge_entity(runtime: Runtime, name: str, entity: UUID, alias: str | None, origin: Origin) -> list[Entity]:
    """Returns the entity that stays and the one that was split off. The two are not merged again."""
    with changing(runtime, ids.user_id(name), origin) as change:
        tx, whole = change.tx, _row(change, entity)
        members = {
            row["id"]: Reference(**row["reference"])
            for row in tx.rows(queries.editing.assignments_of, entity=whole["id"])
        }
        if alias:
            leaving = [key for key, ref in members.items() if names.fold(label(ref, name)) == names.fold(alias)]
            staying = [key for key in members if key not in leaving]
            if not leaving or not staying:
                raise InvalidInput.at("name", "must be one of at least two names of this entity")
        else:
            merged = [
                row
                for row in tx.rows(queries.editing.merges_into, entity=whole["id"])
                if entity in (whole["id"], row["id"])
            ]
            if not merged:
                raise NotFound("No entity was merged into this one. To split off one of its aliases, give `name`.")
            leaving = [merged[0]["anchor_id"]]
            staying = list({whole["anchor_id"], *tx.column(queries.editing.undo_merges, anchor=leaving[0])})
        tx.run(queries.editing.drop_entity_verdicts, these=staying, those=leaving)
        tx.run(queries.editing.add_entity_verdicts, kept=staying, others=leaving, same=False, judge="caller")
        _resolve_again(change, list(members))
        assigned = tx.rows(queries.entities.assignments, ids=list(members))
        now = {row["id"]: row["entity_id"] for row in assigned if row["entity_id"]}
        if now[staying[0]] == now[leaving[0]]:
            raise Conflict("Other merges hold these together; undo the latest of them first.")
        return [Entity.model_validate(entities.find_entity(tx, now[side[0]])) for side in (staying, leaving)]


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
