"""Finds the assignments that must be clustered together with those that changed."""

from collections.abc import Iterable, Mapping
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_schemas.claims import Reference
from turnkeep_services.core.change import Change
from turnkeep_services.memory.resolution.keys import blocking_keys

# A short form that fits more names than this is unclear whichever of them are looked at.
_MOST_UNDER_A_KEY = 50
# In a large address book, first names and surnames chain everyone together. Past this many, the chain is cut there.
_MOST_CHAINED = 200


def add_keys(change: Change, assignments: Mapping[UUID, Reference]) -> None:
    rows = [
        {"key": key, "assignment_id": assignment}
        for assignment, reference in assignments.items()
        for key in blocking_keys(reference, change.user_name)
    ]
    change.tx.write(queries.entities.add_keys, rows)


def find_neighbourhood(change: Change, start: Iterable[UUID]) -> set[UUID]:
    """Find these, the short forms that could mean them, and all that any of those could be."""
    if change.tx.run(queries.entities.drop_outdated_keys):
        _make_keys_again(change)
    found, frontier, with_seekers = set(start), set(start), True
    while frontier:
        near = change.tx.column(
            queries.entities.neighbours, ids=list(frontier), with_seekers=with_seekers, most=_MOST_UNDER_A_KEY
        )
        frontier = set(near) - found
        found |= frontier
        with_seekers = len(found) < _MOST_CHAINED
    return found


def _make_keys_again(change: Change) -> None:
    rows = change.tx.rows(queries.entities.every_wording)
    add_keys(change, {row["id"]: Reference.model_validate(row["reference"]) for row in rows})
    add_keys(change, {row["id"]: Reference(name=row["chosen_name"]) for row in rows if row["chosen_name"]})
