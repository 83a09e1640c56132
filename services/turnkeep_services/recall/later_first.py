"""A recalled item that is probably outdated brings the later fact along, and comes after it."""

from dataclasses import replace

from turnkeep_services.recall.index import Index
from turnkeep_services.recall.items import Found, Hit
from turnkeep_services.recall.view import View

_MARGIN = 0.001
_LONGEST_CHAIN = 4


def add_later_hits(hits: list[Hit], index: Index, view: View) -> list[Hit]:
    """Tell each hit which fact probably outdates it, and add those facts that are not among the hits."""
    by_id = {hit.id: hit for hit in hits}
    unchecked = list(by_id)
    for _ in range(_LONGEST_CHAIN):
        added = []
        for key in unchecked:
            later = _find_later(index, view, index.position[key]) if key in index.position else None
            if later is None:
                continue
            later_id = index.items[later].id
            by_id[key] = replace(by_id[key], later=later_id)
            if later_id not in by_id:
                by_id[later_id] = Hit(
                    later_id, "fact", {}, believed=view.believed.get(later_id), relevance=by_id[key].relevance
                )
                added.append(later_id)
        unchecked = added
    return list(by_id.values())


def _find_later(index: Index, view: View, place: int) -> int | None:
    """For a fact, or for a turn by way of its facts."""
    c = index.columns
    for fact in c.facts_of.get(place, [place]):
        later = int(c.doubted_by[fact])
        if later >= 0 and view.scope[fact] and view.visible[later] and not view.replaced[[fact, later]].any():
            return later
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
