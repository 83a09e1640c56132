"""In a channel's view, its own fact outranks a global one that answers the same question."""

from collections.abc import Sequence
from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.json_values import SlotJson
from turnkeep_schemas import ids
from turnkeep_schemas.base import ALL_CHANNELS, GLOBAL_CHANNEL
from turnkeep_schemas.facts import Status


class RivalFact(TypedDict):
    """The columns that tell whether one fact outranks another. Any row that has them will do."""

    id: UUID
    channel_id: UUID
    status: Status
    owner_id: UUID
    attribute: str
    topic: str
    slot: SlotJson
    negated: bool


def _question(fact: RivalFact) -> tuple[object, ...]:
    return fact["owner_id"], fact["attribute"], fact["topic"], tuple(fact["slot"].get("qualifier", ()))


def _conflict(own: RivalFact, shared: RivalFact) -> bool:
    same_value = set(own["slot"].get("value", ())) == set(shared["slot"].get("value", ()))
    if own["negated"] != shared["negated"]:
        return same_value
    single = all(fact["slot"].get("holds") in ("one", "unclear", "fixed") for fact in (own, shared))
    return single and not same_value and own["slot"].get("scale") == shared["slot"].get("scale")


def find_outranked(facts: Sequence[RivalFact], channel: UUID) -> set[UUID]:
    """The ids of the facts from outside the channel that one of its own standing facts contradicts."""
    own: dict[tuple[object, ...], list[RivalFact]] = {}
    for fact in facts:
        if fact["channel_id"] == channel and fact["status"] in ("current", "disputed"):
            own.setdefault(_question(fact), []).append(fact)
    return {
        fact["id"]
        for fact in facts
        if fact["channel_id"] != channel and any(_conflict(rival, fact) for rival in own.get(_question(fact), ()))
    }


def find_outranked_in_view(user: UUID, channel: str, facts: Sequence[RivalFact]) -> set[UUID]:
    """The same for the view that a request names."""
    return set() if channel in (ALL_CHANNELS, GLOBAL_CHANNEL) else find_outranked(facts, ids.channel_id(user, channel))
