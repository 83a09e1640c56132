"""Lines a transcript up with the one that was sent before it, to tell what is new and what was edited away. Pure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

# Of a message that was said very often, only the latest places are tried, so that the work stays linear.
_MOST_PLACES = 20


class Message(NamedTuple):
    digest: UUID
    role: str


@dataclass
class Alignment:
    known: dict[int, int] = field(default_factory=dict)
    """For each sent message that was sent before: its place in the earlier transcript."""
    replaced: list[int] = field(default_factory=list)
    """The places of earlier messages that new ones have replaced."""


def align(earlier: Sequence[Message], sent: Sequence[Message]) -> Alignment:
    """Earlier messages that are merely missing have slid out of the caller's window, and are not replaced."""
    places: defaultdict[Message, list[int]] = defaultdict(list)
    for place, message in enumerate(earlier):
        places[message].append(place)
    found, expected, at = Alignment(), 0, 0
    new: list[Message] = []
    while at < len(sent):
        starts = [expected, *reversed([place for place in places[sent[at]][-_MOST_PLACES:] if place > expected])]
        lengths = {start: _measure_run(earlier, start, sent, at) for start in starts}
        start = max(starts, key=lengths.__getitem__)
        length = lengths[start]
        goes_straight_on = start == expected and not new
        # One "ok" that matches somewhere is a coincidence, unless it is where the last transcript ended.
        ends_the_earlier = start + length == len(earlier) and (
            not new or _have_same_roles(new, earlier[expected:start])
        )
        if length > 1 or (length == 1 and (goes_straight_on or ends_the_earlier)):
            if _have_same_roles(new, earlier[expected:start]):
                found.replaced += range(expected, start)
            found.known |= {at + step: start + step for step in range(length)}
            expected, at, new = start + length, at + length, []
        else:
            new.append(sent[at])
            at += 1
    if new and found.known:
        found.replaced += range(expected, len(earlier))
    return found


def _measure_run(earlier: Sequence[Message], start: int, sent: Sequence[Message], at: int) -> int:
    length, most = 0, min(len(earlier) - start, len(sent) - at)
    while length < most and earlier[start + length] == sent[at + length]:
        length += 1
    return length


def _have_same_roles(some: Sequence[Message], others: Sequence[Message]) -> bool:
    return len(some) == len(others) and all(one.role == other.role for one, other in zip(some, others, strict=True))
