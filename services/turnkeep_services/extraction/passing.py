"""Turns a claim into a passing state, such as a cold or a week in Rome. Both extractors use it."""

from datetime import datetime, timedelta

from turnkeep_schemas.claims import Claim, Slot
from turnkeep_services.language import date_wording, search_terms

# How long a passing state is taken to hold, unless it names a period that ends later.
_PASSING_TIME = timedelta(days=14)


def mark_as_passing(claim: Claim, said_at: datetime) -> Claim:
    """Give the claim an end and a slot of its own, so that a week in Rome replaces no home."""
    until = said_at + _PASSING_TIME
    if claim.occurred_at:
        until = max(until, claim.occurred_at + date_wording.period_length(claim.precision))
    wording = tuple(search_terms.split(claim.text))
    slot = Slot(owner=claim.slot.owner, attribute="passing", topic=" ".join(wording)[:100], value=wording)
    update = {
        "slot": slot,
        "cue": None,
        "endings": (),
        "state": True,
        "public": False,
        "lasting": False,
        "importance": 0.3,
        "passes_at": until,
    }
    return claim.model_copy(update=update)
