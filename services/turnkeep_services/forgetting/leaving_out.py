"""What must stay, so that the items that a caller leaves out of a preview stay whole."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.erasure import ClaimTextRow, EntityNamesRow
from turnkeep_schemas import ids
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.forgetting import MatchedItem
from turnkeep_services.forgetting.erased_names import list_names
from turnkeep_services.forgetting.selection import Spared


def pick_items(wanted: Sequence[str], items: Sequence[MatchedItem]) -> list[MatchedItem]:
    """Pick the items with these ids. An unknown id is refused, or a slip would destroy what was meant to stay."""
    known = {item.id for item in items}
    for place, key in enumerate(wanted):
        if key not in known:
            raise InvalidInput.at(f"leave_out.{place}", "is not the id of anything that matches; see the preview again")
    picked = set(wanted)
    return [item for item in items if item.id in picked]


def spare_names(entities: Sequence[EntityNamesRow]) -> Spared:
    return Spared(entities={entity["id"] for entity in entities}, names=list_names(entities))


def spare_items(
    tx: Transaction,
    spared: Spared,
    items: Sequence[MatchedItem],
    matched_entities: Collection[UUID],
    claims: Sequence[ClaimTextRow],
) -> None:
    """Add these items to `spared`, with all that they rest on."""
    entities = set()
    for item in items:
        if item.kind == "turn":
            spared.turns.add(ids.turn_id(tx.defaults["user"], item.id))
        elif item.kind == "fact":
            spared.facts.add(UUID(item.id))
        elif item.kind == "entity":
            entities.add(UUID(item.id))
        else:
            spared.texts.add(UUID(item.id))
    spared.facts |= _list_facts(tx, entities) - _list_facts(tx, set(matched_entities) - entities)
    _spare_sources(spared, claims)
    spared.mentioned.update(tx.column(queries.erasure.entities_mentioned, facts=list(spared.facts)))


def _list_facts(tx: Transaction, entities: Iterable[UUID]) -> set[UUID]:
    return set(tx.column(queries.trash.facts_of_entities, ids=list(entities)))


def _spare_sources(spared: Spared, claims: Sequence[ClaimTextRow]) -> None:
    """A turn that stays keeps its facts. A fact keeps its own words, and the turns that it borrows words from."""
    of_turn, of_fact = defaultdict(list), defaultdict(list)
    for claim in claims:
        of_turn[claim["turn_id"]].append(claim["fact_id"])
        of_fact[claim["fact_id"]].append(claim)
    waiting = [*spared.facts, *(fact for turn in spared.turns for fact in of_turn[turn])]
    while waiting:
        fact = waiting.pop()
        spared.facts.add(fact)
        for claim in of_fact.pop(fact, ()):
            spared.spans.setdefault(claim["turn_id"], []).append((claim["span_start"], claim["span_end"]))
            for turn in set(claim["borrows"]) - spared.turns:
                spared.turns.add(turn)
                waiting += of_turn[turn]
