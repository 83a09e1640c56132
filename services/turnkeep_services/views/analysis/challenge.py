"""What memory holds against a claim. It is read like a turn, and met by the rules that settle contradictions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID, uuid4

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.analysis import EntityInViewRow, StandingClaimRow
from turnkeep_schemas.claims import Claim, Reference
from turnkeep_schemas.recall import RecallRequest
from turnkeep_schemas.thinking import Challenged, ChallengeRequest, Objection
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.core.vocabulary import Vocabulary
from turnkeep_services.extraction.choice import choose_extractor
from turnkeep_services.extraction.utterance import Utterance
from turnkeep_services.language import search_terms, wordlists
from turnkeep_services.lookup import channels, facts
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.lookup.outranking import find_outranked_in_view
from turnkeep_services.memory.contradiction import rules
from turnkeep_services.memory.contradiction.said import Said
from turnkeep_services.recall import search
from turnkeep_services.views.profiles import name_search

Finding = tuple[Literal["opposes", "qualifies"], float, str]

_LIMITS, _PRAISE, _SETBACKS = (wordlists.pattern("challenge", name) for name in ("limits", "praise", "setbacks"))
_NEGATION = {"not", "never", "t", "no", "cannot"}
_CANDIDATES = 60
_SURE_NAME = 0.75


@dataclass(frozen=True)
class _Challenge:
    text: str
    claims: list[tuple[UUID | None, Claim]]
    """Each with its slot's owner."""
    named: set[UUID]
    names: set[str]
    """The stems of those entities' names."""
    single: dict[str, bool]
    now: datetime


@masked
def challenge(runtime: Runtime, name: str, request: ChallengeRequest, origin: Origin) -> Challenged:
    now = runtime.clock()
    posed_turn = Utterance(uuid4(), request.claim, now, wanted_whole=True)
    (read,) = choose_extractor(runtime, allow_llm=False).extract([posed_turn])
    asked = RecallRequest(
        query=request.claim, kinds=["fact"], k=_CANDIDATES, channel=request.channel, reinforce=False, explain=True
    )
    recalled = search.recall(runtime, name, asked, origin)
    with read_view(runtime, name, request.channel, origin, "challenge") as tx:
        known = [row for row in name_search.in_view(tx, request.channel) if not row["trashed"]]
        claims = [(_entity(claim.slot.owner, known), claim) for claim in read.claims]
        named = [row for row in known if recalled.reading and row["name"] in recalled.reading.entities]
        names = {
            stem
            for row in named
            for stem in search_terms.text_terms(" ".join([row["name"], *row["aliases"], *row["roles"]]))
        }
        single = Vocabulary.load(runtime.settings, tx).attributes
        rows = tx.rows(
            queries.analysis.claims,
            ids=[UUID(item.id) for item in recalled.items],
            owners=[owner for owner, _ in claims if owner],
            attributes=[claim.slot.attribute for claim in read.claims],
            channels=channels.ids_seen_from(tx, request.channel),
        )
        whole = list(facts.by_ids(tx, (row["id"] for row in rows)).values())
        beaten = find_outranked_in_view(tx.defaults["user"], request.channel, whole)
        rows = [row for row in rows if row["id"] not in beaten]
    posed, found = _Challenge(request.claim, claims, {row["id"] for row in named}, names, single, now), []
    for row in rows:
        fact = Claim.model_validate(row["body"])
        if finding := _by_slot(posed, fact, row) or _by_words(posed, fact, row):
            stance, strength, reason = finding
            score = round(strength * row["confidence"], 3)
            found.append(Objection(id=row["id"], text=fact.text, stance=stance, score=score, reason=reason))
    found.sort(key=lambda objection: -objection.score)
    opposed = any(objection.stance == "opposes" for objection in found)
    return Challenged(verdict="opposed" if opposed else "qualified" if found else "nothing", items=found[: request.k])


def _entity(reference: Reference, known: list[EntityInViewRow]) -> UUID | None:
    found = name_search.find_matches("me" if reference.is_user else reference.name or reference.role, known)
    return found[0]["id"] if found and found[0]["score"] >= _SURE_NAME else None


def _by_slot(posed: _Challenge, fact: Claim, row: StandingClaimRow) -> Finding | None:
    standing = row["validity"] in ("holds", "disputed")
    old = Said(uuid4(), fact, uuid4(), uuid4(), posed.now)
    for claim in (claim for owner, claim in posed.claims if owner and owner == row["owner_id"]):
        new = Said(uuid4(), claim, uuid4(), uuid4(), posed.now)
        if standing and any(rules.ends(ending, new) for ending in fact.endings):
            return "opposes", 1, "it ended that"
        if standing and any(rules.ends(ending, old) for ending in claim.endings):
            return "opposes", 0.9, "it still stands"
        if (claim.slot.attribute, claim.slot.topic) != (
            fact.slot.attribute,
            fact.slot.topic,
        ) or not rules.same_question(old, new):
            continue
        if rules.same_value(old, new) and claim.negated == fact.negated:
            if row["validity"] == "retracted":
                return "opposes", 0.9, "this was said, and corrected"
            if row["validity"] != "holds" and claim.state:
                return (
                    "qualifies",
                    0.7,
                    "this is disputed" if standing else f"this held until {row['ended_at']:%Y-%m-%d}",
                )
        elif standing and rules.clash(old, new, posed.single.get(claim.slot.attribute)):
            return "opposes", 1, "it says the opposite" if claim.negated != fact.negated else "it gives another value"
    return None


def _by_words(posed: _Challenge, fact: Claim, row: StandingClaimRow) -> Finding | None:
    """For what no slot decides. The fact must be about what the claim names, or about the same owner."""
    about_it = bool(posed.named) and posed.named <= set(row["entity_ids"])
    owners = {owner for owner, _ in posed.claims}
    if row["validity"] not in ("holds", "disputed") or not (
        about_it or (not posed.named and (not owners or row["owner_id"] in owners))
    ):
        return None
    claimed = set(search_terms.query_terms(posed.text)) - posed.names - {"don", "doesn", "isn", "didn", "never"}
    shared = claimed & set(search_terms.text_terms(fact.text))
    denies, denied = (bool(_NEGATION.intersection(search_terms.split(text))) for text in (posed.text, fact.text))
    if claimed and shared == claimed and denies != denied:
        return "opposes", 0.8, "it says the opposite"
    if not denies and 2 * len(shared) >= len(claimed) > 0 and _LIMITS.search(fact.text):
        return "qualifies", 0.4 + 0.2 * len(shared) / len(claimed), "it sets a limit"
    if (about_it or shared) and _PRAISE.search(posed.text) and _SETBACKS.search(fact.text) and not denied:
        return None if denies and "never" not in posed.text.casefold() else ("qualifies", 0.5, "it tells of a setback")
    return None
