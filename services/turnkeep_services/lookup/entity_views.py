"""Entities as one channel's view knows them.

An entity belongs to the user, so its row has the names and roles from every channel. Whatever shows an entity
in a channel's view passes it through here, and gets only what was said in that channel or in `_global`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from typing import TypedDict, TypeVar
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.entities import PartlySeenEntityRow
from turnkeep_schemas.claims import Reference
from turnkeep_services.language.references import label
from turnkeep_services.lookup import channels


class Description(TypedDict):
    """The columns that differ from view to view. Any row that has them will do."""

    id: UUID
    name: str
    type: str
    aliases: list[str]
    roles: list[str]


class _FactSubject(TypedDict):
    subject_id: UUID
    subject: str


Described = TypeVar("Described", bound=Description)


def restrict_entities(tx: Transaction, entities: Sequence[Described], channel: str) -> list[Described]:
    """Leave out the entities that the view does not know, and describe the others as it knows them."""
    partly_seen = _load_partly_seen(tx, (entity["id"] for entity in entities), channel)
    shown = []
    for entity in entities:
        row = partly_seen.get(entity["id"])
        if row is None:
            shown.append(entity)
        elif row["seen"]:
            shown.append(_with_description(entity, _describe_as_seen(row)))
    return shown


def load_descriptions(tx: Transaction, entities: Iterable[UUID], channel: str) -> dict[UUID, Description]:
    """Describe those of the entities that the view knows only in part. The others need no change of name."""
    partly_seen = _load_partly_seen(tx, entities, channel)
    return {key: _describe_as_seen(row) for key, row in partly_seen.items() if row["seen"]}


def rename_subjects(tx: Transaction, facts: Iterable[_FactSubject], channel: str) -> None:
    """Give each fact's subject the name that the view knows it by. The facts must be in that view."""
    by_subject = defaultdict(list)
    for fact in facts:
        by_subject[fact["subject_id"]].append(fact)
    for subject, description in load_descriptions(tx, by_subject, channel).items():
        for fact in by_subject[subject]:
            fact["subject"] = description["name"]


def choose_reference(tx: Transaction, entity: UUID, usual: Reference, channel: str) -> Reference:
    """Choose how a new fact in this channel points at an entity, so that it brings in no name or role from another."""
    row = _load_partly_seen(tx, [entity], channel).get(entity)
    if row is None or not row["seen"]:
        return usual
    seen = _read_references(row)
    if usual in seen:
        return usual
    return max(seen, key=lambda reference: len(reference.name))


def _describe_as_seen(entity: PartlySeenEntityRow) -> Description:
    """Describe an entity by the references that the view has. A name or a type set by hand holds in every view."""
    seen = _read_references(entity)
    known_names = {label(reference, entity["user_name"]).casefold() for reference in seen}
    known_aliases = [alias for alias in entity["aliases"] if alias.casefold() in known_names]
    if entity["has_chosen_name"] or entity["name"].casefold() in known_names:
        name = entity["name"]
    elif known_aliases:
        name = max(known_aliases, key=len)
    else:
        name = label(seen[0], entity["user_name"])
    # A caller's own type, such as "patient", can say as much as a role.
    knows_type = entity["has_chosen_type"] or any(reference.type == entity["type"] for reference in seen)
    return {
        "id": entity["id"],
        "name": name,
        "type": entity["type"] if knows_type else entity["base_type"],
        "aliases": [alias for alias in known_aliases if alias != name],
        "roles": sorted({reference.role for reference in seen if reference.role}),
    }


def _load_partly_seen(tx: Transaction, entities: Iterable[UUID], channel: str) -> dict[UUID, PartlySeenEntityRow]:
    view, wanted = channels.ids_seen_from(tx, channel), list(entities)
    if view is None or not wanted:
        return {}
    return {row["id"]: row for row in tx.rows(queries.entities.partly_seen, ids=wanted, channels=view)}


def _read_references(entity: PartlySeenEntityRow) -> list[Reference]:
    return [Reference.model_validate(reference) for reference in entity["seen"]]


def _with_description(entity: Described, description: Description) -> Described:
    """Return a copy, since the row may be held in an index that other channels share."""
    changed = copy(entity)
    changed["name"], changed["type"] = description["name"], description["type"]
    changed["aliases"], changed["roles"] = description["aliases"], description["roles"]
    return changed
