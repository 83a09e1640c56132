"""A recalled item that is probably outdated brings the later fact along, and comes after it."""

from dataclasses import replace
from uuid import UUID

from turnkeep_services.recall.index import Index
from turnkeep_services.recall.items import Found, Hit
from turnkeep_services.recall.matching import Match
from turnkeep_services.recall.view import View

_MARGIN = 0.001
_LONGEST_CHAIN = 4
# In deviations of the question's similarity to all items.
_ALIKE_IN_MEANING = 0.5


def add_later_hits(hits: list[Hit], index: Index, view: View, match: Match) -> list[Hit]:
    """Tell each hit which fact probably outdates it, and add those facts that are not among the hits."""
    by_id = {hit.id: hit for hit in hits}
    unchecked = list(by_id)
    for _ in range(_LONGEST_CHAIN):
        added = []
        for key in unchecked:
            is_there = key in by_id and key in index.position
            later = _find_later(index, view, match, index.position[key]) if is_there else None
            if later is None:
                continue
            later_id = index.items[later].id
            by_id[key] = earlier = replace(by_id[key], later=later_id)
            if later_id in by_id:
                continue
            brought = Hit(later_id, "fact", {}, believed=view.believed.get(later_id), relevance=earlier.relevance)
            if turn := _find_own_turn(index, match, later, by_id):
                del by_id[turn.id]
                relevance = max(turn.relevance, earlier.relevance)
                brought = replace(brought, parts=turn.parts, relevance=relevance, turn=turn.id)
            by_id[later_id] = brought
            added.append(later_id)
        unchecked = added
    return list(by_id.values())


def _list_facts_in_question(index: Index, match: Match, turn: int) -> list[int]:
    """Those of a turn's facts for which it was found. What else it says may be outdated without harm."""
    facts = index.columns.facts_of.get(turn, [])
    best = max((match.by_meaning[fact] for fact in facts), default=0.0)
    return [fact for fact in facts if match.by_meaning[fact] >= best - _ALIKE_IN_MEANING]


def _find_later(index: Index, view: View, match: Match, place: int) -> int | None:
    """For a fact, or for a turn by way of its facts."""
    c = index.columns
    for fact in _list_facts_in_question(index, match, place) if c.is_turn[place] else [place]:
        later = int(c.doubted_by[fact])
        if later >= 0 and view.scope[fact] and view.visible[later] and not view.replaced[[fact, later]].any():
            return later
    return None


def _find_own_turn(index: Index, match: Match, fact: int, hits: dict[UUID, Hit]) -> Hit | None:
    """A turn among the hits that was found for this fact alone, and can give the fact its place."""
    for turn in index.columns.sources.get(fact, ()):
        if index.items[turn].id in hits and _list_facts_in_question(index, match, turn) == [fact]:
            return hits[index.items[turn].id]
    return None


def lift_later_items(found: list[Found]) -> None:
    """Raise each later fact's score just above that of what it probably outdates."""
    by_id = {item.hit.id: item for item in found}
    for item in found:
        later = by_id.get(item.hit.later) if item.hit.later else None
        item.fields["maybe_superseded_by"] = str(later.hit.id) if later else None
    for _ in range(_LONGEST_CHAIN):
        for item in found:
            later = by_id.get(item.hit.later) if item.hit.later else None
            if later and later.score <= item.score:
                later.parts["later"] = later.parts.get("later", 0) + item.score - later.score + _MARGIN
