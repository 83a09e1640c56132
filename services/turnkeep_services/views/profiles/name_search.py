"""Finding entities by a name that may be partial or misspelt."""

import re
from collections.abc import Iterable
from typing import TypedDict

from rapidfuzz import fuzz

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.analysis import EntityInViewRow
from turnkeep_services.language import roles, search_terms, wordlists
from turnkeep_services.lookup import channels, entity_views

_LEAST_LIKENESS = 0.75
# What a part of a name, and a role, are worth: less than a whole name with a slip or two in it.
_PART, _ROLE = 0.78, 0.8
_THE_USER = ("me", "i", "myself", "user", "the user")
_RELATIONSHIPS = wordlists.groups("dossiers", "relationships") | dict.fromkeys(roles.PETS, "pet")


class MatchedEntity(EntityInViewRow):
    score: float


class EntityRoles(TypedDict):
    """The columns that `relationship` reads. Any row that has them will do."""

    roles: list[str]
    base_type: str
    is_user: bool


def in_view(tx: Transaction, channel: str) -> list[EntityInViewRow]:
    """Those with the most facts first."""
    rows = tx.rows(queries.analysis.entities, channels=channels.ids_seen_from(tx, channel))
    return entity_views.restrict_entities(tx, rows, channel)


def relationship(entity: EntityRoles) -> str:
    """What it is to the user."""
    by_role = (_RELATIONSHIPS[role] for role in entity["roles"] if role in _RELATIONSHIPS)
    return "self" if entity["is_user"] else next(by_role, entity["base_type"])


def _close(one: str, other: str) -> float:
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return 0
    ratio = max(fuzz.ratio(one, other), fuzz.token_sort_ratio(one, other)) / 100
    return ratio if ratio >= _LEAST_LIKENESS else 0


def _likeness(asked: list[str], name: list[str]) -> float:
    if not asked or not name:
        return 0
    shorter, longer = sorted((asked, name), key=len)
    whole = _close(" ".join(asked), " ".join(name))
    if len(shorter) == len(longer):
        # "Anna Berg" is not "Anna Lind", however long the first name is.
        return whole if whole >= 0.85 or all(max(fuzz.ratio(a, b) for b in longer) >= 60 for a in shorter) else 0
    telling = [word for word in shorter if word not in search_terms.STOP_WORDS]
    part = min((max(_close(word, other) for other in longer) for word in telling), default=0)
    # A query that holds a whole name and more is the weaker sign of the two.
    return max(whole, part * (_PART if shorter is asked else _PART - 0.05))


def find_matches(name: str, entities: Iterable[EntityInViewRow]) -> list[MatchedEntity]:
    """Each with its `score`, best first."""
    asked = search_terms.split(name)
    role = roles.canonical(re.sub(r"^(?:my|our|the) ", "", name.casefold().strip()))
    found: list[MatchedEntity] = []
    for entity in entities:
        names = (entity["name"], *entity["aliases"])
        scores = [_likeness(asked, search_terms.split(other)) for other in names]
        scores += [1.01 * (name.casefold().strip() in map(str.casefold, names)), _ROLE * (role in entity["roles"])]
        if score := max(*scores, entity["is_user"] and " ".join(asked) in _THE_USER):
            found.append({**entity, "score": float(score)})
    return [row | {"score": round(min(row["score"], 1), 3)} for row in sorted(found, key=lambda row: -row["score"])]
