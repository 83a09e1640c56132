"""Loads what people have done to a user's memory, and matches new readings so that none of it is lost."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.rereading import GuardedClaimRow, LastMentionRow
from turnkeep_schemas.claims import Claim, Reference
from turnkeep_services.memory.rereading.matching import Match, collect_references, find_heir

_Answer = tuple[str, str, frozenset[str], bool]
"""Attribute, topic, value and negation. Claims with the same answer may become one fact."""


def match_readings(tx: Transaction, by_turn: Mapping[UUID, Sequence[Claim]]) -> dict[UUID, Match]:
    """Match each turn's new claims with its stored ones, if it has any."""
    stored: defaultdict[UUID, dict[UUID, Claim]] = defaultdict(dict)
    for row in tx.rows(queries.claims.of_turns, ids=list(by_turn)):
        stored[row["turn_id"]][row["id"]] = Claim.model_validate(row["body"])
    if not stored:
        return {turn: Match({}, found, ()) for turn, found in by_turn.items()}
    guarded = {row["id"]: row for row in tx.rows(queries.rereading.guarded_claims)}
    matches = {turn: Match(stored[turn], found, guarded) for turn, found in by_turn.items()}
    _keep_facts_whole(matches.values(), guarded)
    _keep_last_mentions(matches, tx.rows(queries.rereading.last_mentions, turns=list(by_turn)))
    return matches


def _read_answer(claim: Claim) -> _Answer:
    return claim.slot.attribute, claim.slot.topic, frozenset(claim.slot.value), claim.negated


def _keep_facts_whole(matches: Iterable[Match], guarded: Mapping[UUID, GuardedClaimRow]) -> None:
    """Keep a guarded claim whose new reading could split its fact, or merge it with another guarded one.

    A verdict sits on one claim and the id on another, so a fact of several claims could lose its verdict in a split.
    """
    facts_by_answer = defaultdict(set)
    for row in guarded.values():
        facts_by_answer[_read_answer(Claim.model_validate(row["body"]))].add(row["fact_id"])
    for match in matches:
        for key in [key for key in match.heirs if key in guarded]:
            fact, answer = guarded[key]["fact_id"], _read_answer(match.found[match.heirs[key]])
            meets_another = bool(facts_by_answer[answer]) and fact not in facts_by_answer[answer]
            if guarded[key]["is_repeated"] or meets_another:
                match.keep(key)
            else:
                facts_by_answer[answer].add(fact)


def _keep_last_mentions(matches: Mapping[UUID, Match], mentions: Sequence[LastMentionRow]) -> None:
    """Keep the claims about an entity that the new readings no longer name, since it would go with them."""
    offered = {turn: collect_references(match.list_outcome()) for turn, match in matches.items()}
    still_named = {
        row["entity_id"]
        for row in mentions
        if find_heir(Reference.model_validate(row["reference"]), offered[row["turn_id"]])
    }
    for row in mentions:
        if row["entity_id"] not in still_named:
            matches[row["turn_id"]].keep(row["claim_id"])


def pair_references(match: Match) -> dict[Reference, Reference]:
    """Pair each reference that the turn loses with the new one that stands for it."""
    before, after = collect_references(match.stored.values()), collect_references(match.list_outcome())
    return {old: heir for old in before - after if (heir := find_heir(old, after))}
