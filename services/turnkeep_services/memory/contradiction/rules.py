"""What a later claim does to an earlier one. Pure. A wrong supersession is worse than a missed one."""

from datetime import timedelta
from typing import Literal

from turnkeep_schemas.claims import UNCERTAIN, Claim, Ending, Holds
from turnkeep_services.language import date_wording
from turnkeep_services.memory.contradiction.said import Said

Effect = tuple[Literal["ended", "retracted", "disputed"], str]

_LIKINGS = ("like", "prefer")
# "Actually" corrects what was just said; long afterwards it only brings news.
_SAME_SITTING = timedelta(hours=12)


def searchable_terms(claim: Claim) -> set[str]:
    """What an ending can name: the claim's words, or its attribute ("I quit my job")."""
    slot = claim.slot
    return {term[:100] for term in (*claim.terms, *claim.heads, *slot.value, *slot.qualifier, f"@{slot.attribute}")}


def same_value(old: Said, new: Said) -> bool:
    if old.value_entity and old.value_entity == new.value_entity:
        return True
    return set(old.claim.slot.value) == set(new.claim.slot.value)


def _nested_values(old: Said, new: Said) -> bool:
    """ "A Volvo" and "a red Volvo" agree. Two entities are the same or they are not."""
    a, b = set(old.claim.slot.value), set(new.claim.slot.value)
    return not (old.value_entity and new.value_entity) and (a <= b or b <= a)


def repeats(old: Said, new: Said) -> bool:
    """Whether the new claim says nothing that the old one does not."""
    a, b = old.claim, new.claim
    if (a.negated, a.state, a.slot.qualifier) != (b.negated, b.state, b.slot.qualifier) or not same_value(old, new):
        return False
    if bool(a.endings) < bool(b.endings) or (not a.state and a.tense != b.tense):
        return False
    if a.occurred_at and b.occurred_at and not a.state and a.occurred_at != b.occurred_at:
        return False
    if b.occurred_at and not a.occurred_at and not a.state:
        return False
    return set(b.terms) - set(b.slot.value) <= set(a.terms) | set(a.slot.value)


def ends(ending: Ending, old: Said) -> bool:
    claim = old.claim
    if not ending.retracts and (
        not (claim.state or claim.tense == "future") or claim.negated != ending.denials or _is_ending(claim)
    ):
        return False
    attribute = claim.slot.attribute
    in_scope = attribute in ending.attributes if ending.attributes else attribute not in _LIKINGS
    # A passing state has left the slot that the ending names.
    in_scope = in_scope or claim.passes_at is not None
    return (
        in_scope
        and ending.terms[0] in (*claim.heads, f"@{attribute}")
        and {term[:100] for term in ending.terms} <= searchable_terms(claim)
    )


def _is_ending(claim: Claim) -> bool:
    return bool(claim.endings) and not claim.state


def corrects(old: Said, new: Said) -> bool:
    just_said = old.conversation == new.conversation and new.at - old.at <= _SAME_SITTING
    return new.claim.cue == "correction" or (new.claim.cue == "hedged_correction" and just_said)


def repeats_correction(old: Said, new: Said) -> bool:
    """For two claims of one fact: whether both are corrections, and the new one is no firmer than the old."""
    a, b = old.claim, new.claim
    is_correction = b.cue in ("correction", "hedged_correction")
    return is_correction and a.cue in ("correction", b.cue) and a.confidence >= b.confidence


def same_question(old: Said, new: Said) -> bool:
    return old.claim.slot.qualifier == new.claim.slot.qualifier


def vaguer_question(old: Said, new: Said) -> bool:
    """ "The budget is now 15,000" may mean the kitchen budget, if there is no other."""
    a, b = set(old.claim.slot.qualifier), set(new.claim.slot.qualifier)
    if new.claim.slot.loose and old.claim.slot.loose:
        return a <= b or b <= a or len(a & b) * 2 >= min(len(a), len(b))
    return b < a and new.claim.cue in ("change", "correction", "hedged_correction")


def clash(old: Said, new: Said, declared: bool | None = None) -> Effect | None:
    """For two claims that answer one question. `declared` is the caller's word on whether it has one answer."""
    a, b = old.claim, new.claim
    fixing = corrects(old, new)
    if not (a.state and b.state):
        differs = not same_value(old, new) or a.occurred_at != b.occurred_at or a.negated != b.negated
        retold = fixing and a.tense == b.tense and differs and (same_value(old, new) or b.slot.holds != "many")
        return ("retracted", "corrected") if retold else None
    if a.negated != b.negated:
        if not (same_value(old, new) or (b.negated and set(b.slot.value) < set(a.slot.value))):
            return None
        return _replacement(new, fixing, "the opposite was said")
    if a.negated or same_value(old, new) or not a.slot.value or not b.slot.value:
        return None
    if b.cue == "addition" or (a.cue == "addition" and not fixing):
        return None
    return _other_value(old, new, fixing, _holds(a, b, declared))


def _holds(old: Claim, new: Claim, declared: bool | None) -> Holds:
    if declared is not None:
        return "one" if declared else "many"
    both = {old.slot.holds, new.slot.holds}
    weakest_first: tuple[Holds, ...] = ("many", "cued", "fixed")
    return next((holds for holds in weakest_first if holds in both), new.slot.holds)


def _other_value(old: Said, new: Said, fixing: bool, holds: Holds) -> Effect | None:
    a, b = old.claim, new.claim
    changed = b.cue == "change"
    if holds == "many" or (not fixing and _total_shrank(a, b)):
        return None
    if not (changed or fixing):
        elapsed = (
            a.tense == "future" and a.occurred_at and a.occurred_at + date_wording.period_length(a.precision) < new.at
        )
        if holds == "cued" or old.turn == new.turn or elapsed or a.slot.scale != b.slot.scale:
            return None
    if _nested_values(old, new) and not (changed and set(a.slot.value) < set(b.slot.value) and holds == "cued"):
        return None
    if a.slot.scale != b.slot.scale and (b.slot.scale, a.slot.scale) in _FINER and not fixing:
        return None
    if not fixing and (holds == "fixed" or (holds == "unclear" and not changed)):
        return "disputed", "another value for something that has one, with no sign of a change"
    return _replacement(new, fixing, "a change was stated" if changed else "a newer value of a single-valued attribute")


# A move to another street need not leave the town, nor a move to another town the country.
_FINER = {("address", "town"), ("address", "region"), ("town", "region")}


def _replacement(new: Said, fixing: bool, reason: str) -> Effect:
    if new.claim.confidence <= UNCERTAIN:
        return "disputed", "an uncertain claim clashes with it"
    return ("retracted", "corrected") if fixing else ("ended", reason)


def _total_shrank(old: Claim, new: Claim) -> bool:
    """A running total only grows, so a smaller one counts something else."""
    amounts = [claim.slot.value[0] for claim in (old, new) if claim.slot.loose and claim.slot.attribute == "count"]
    return len(amounts) == 2 and all(map(str.isdecimal, amounts)) and int(amounts[1]) < int(amounts[0])
