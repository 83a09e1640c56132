"""Wherever a fact that is probably outdated is shown, the later fact is shown before it."""

from collections.abc import Iterable, Sequence
from typing import TypedDict, TypeVar
from uuid import UUID


class Doubtable(TypedDict):
    id: UUID
    maybe_superseded_by: UUID | None


Row = TypeVar("Row", bound=Doubtable)


def put_later_first(facts: Sequence[Row], others: Iterable[Row] = ()) -> list[Row]:
    """The facts in their order, but that each follows the one that probably outdates it, from either list."""
    known = {fact["id"]: fact for fact in (*others, *facts)}
    ordered: dict[UUID, Row] = {}
    for fact in facts:
        chain = {fact["id"]: fact}
        later = fact["maybe_superseded_by"]
        while later in known and later not in chain and later not in ordered:
            chain[later] = known[later]
            later = known[later]["maybe_superseded_by"]
        for key in reversed(chain):
            ordered.setdefault(key, chain[key])
    return list(ordered.values())
