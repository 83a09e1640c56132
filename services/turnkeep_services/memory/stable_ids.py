"""Keeps ids stable while their members are regrouped: claims into facts, assignments into entities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4


@dataclass(frozen=True)
class Lineage:
    ids: list[UUID]
    """One for each group."""
    absorbed: dict[UUID, UUID]
    """An id whose anchor is in another id's group. It is kept, and returns if the group splits."""
    gone: list[UUID]


def inherit_ids(
    groups: Sequence[Sequence[UUID]], anchors: Mapping[UUID, UUID | None], previous: Mapping[UUID, UUID | None]
) -> Lineage:
    """`anchors` gives each known id's founding member, senior ids first; `previous` gives each member's id.

    A group takes the most senior id that was founded by one of its members. Failing that, it takes the
    id that a member had before, if that id's founder has gone. Failing that, it is new.
    """
    group_of = {member: index for index, members in enumerate(groups) for member in members}
    chosen: dict[int, UUID] = {}
    absorbed = {}
    for holder, anchor in anchors.items():
        if anchor in group_of and chosen.setdefault(group_of[anchor], holder) != holder:
            absorbed[holder] = chosen[group_of[anchor]]
    orphans = [holder for holder, anchor in anchors.items() if anchor not in group_of]
    groups_of_holder: dict[UUID | None, list[int]] = {had: [] for had in previous.values()}
    for member, had in previous.items():
        if member in group_of:
            groups_of_holder[had].append(group_of[member])
    gone = []
    for holder in orphans:
        heirs = groups_of_holder.get(holder, [])
        # An id in use outranks a dormant one, so that erasing its founder does not change it.
        free = [index for index in sorted(heirs) if index not in chosen or chosen[index] not in groups_of_holder]
        if not free:
            gone.append(holder)
            continue
        if dormant := chosen.get(free[0]):
            absorbed = {old: holder if into == dormant else into for old, into in absorbed.items()} | {dormant: holder}
        chosen[free[0]] = holder
    return Lineage([chosen.get(index) or uuid4() for index in range(len(groups))], absorbed, gone)
