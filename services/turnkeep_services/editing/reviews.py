"""Settling an item of the review queue."""

from uuid import UUID

from turnkeep_schemas import ids
from turnkeep_schemas.editing import Decision
from turnkeep_schemas.errors import InvalidInput, NotFound
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing import entities, facts
from turnkeep_services.lookup import reviews
from turnkeep_services.lookup.reviews import OpenReview

DECISIONS = {
    "dispute": ("keep_old", "keep_new", "keep_both"),
    "outdated": ("keep_new", "keep_both"),
    "merge": ("merge", "separate"),
}


def apply_decision(change: Change, review: OpenReview, decision: Decision, by: str) -> None:
    if decision not in DECISIONS[review["kind"]]:
        raise InvalidInput.at(
            "decision", f"for the kind {review['kind']}, must be one of {', '.join(DECISIONS[review['kind']])}"
        )
    if review["kind"] == "merge":
        entities.record_verdict(change, review["first_id"], review["second_id"], decision == "merge", by)
        return
    old, new = (facts.find_stored_fact(change, side) for side in (review["first_id"], review["second_id"]))
    if decision == "keep_old":
        facts.record_verdict(change, new, "retracted", old, by)
    else:
        # What cannot change, such as a birthplace, was wrong all along.
        was_wrong = review["kind"] == "dispute" and review["facts"][0]["slot"].get("holds") == "fixed"
        closing = "retracted" if was_wrong else "ended"
        facts.record_verdict(change, old, closing if decision == "keep_new" else "compatible", new, by)


def decide_review(runtime: Runtime, name: str, review: UUID, decision: Decision, origin: Origin) -> None:
    with changing(runtime, ids.user_id(name), origin) as change:
        if not (found := reviews.load_reviews(change.tx, 1, only=review)):
            raise NotFound("There is no such item in this user's review queue; it may be settled already.")
        apply_decision(change, found[0], decision, "caller")
