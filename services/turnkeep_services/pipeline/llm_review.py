"""The LLM's word on the clashes, doubts and merges that the rules and the judge leave open."""

import json
import logging
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from turnkeep_infra.models.llm import LlmAway, LlmError
from turnkeep_infra.postgres import queries
from turnkeep_schemas.editing import Decision
from turnkeep_services.core import prompts
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.change import changing, scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing import reviews as settling
from turnkeep_services.lookup import reviews
from turnkeep_services.lookup.reviews import OpenReview

_BATCH = 10

log = logging.getLogger(__name__)


class Ruling(BaseModel):
    id: str
    decision: Decision | Literal["unsure"]


class Rulings(BaseModel):
    rulings: list[Ruling]


def _case(review: OpenReview) -> dict[str, object]:
    if review["kind"] == "merge":
        return {
            "kind": "merge",
            "entities": [
                {"name": e["name"], "type": e["type"], "roles": e["roles"], "summary": e["summary"]}
                for e in review["entities"]
            ],
        }
    old, new = (
        {"about": f["subject"], "text": f["text"], "since": f["valid_from"].date().isoformat()} for f in review["facts"]
    )
    return {"kind": review["kind"], "old": old, "new": new}


def review_with_llm(runtime: Runtime, user: UUID) -> int:
    """Ask about a batch of open reviews. What it is unsure of stays for a person. Returns the number ruled on."""
    if not runtime.llm:
        return 0
    with runtime.db.snapshot(**scope(user)) as tx:
        offered = {f"c{number}": row for number, row in enumerate(reviews.load_reviews(tx, _BATCH, unjudged=True), 1)}
    if not offered:
        return 0
    material = json.dumps([{"id": label, **_case(row)} for label, row in offered.items()], ensure_ascii=False)
    try:
        rulings = {r.id: r.decision for r in runtime.llm.ask("judge", prompts.JUDGE, material, Rulings).rulings}
    except LlmError as error:
        log.warning("the LLM did not judge", extra={"fields": {"reason": str(error)}})
        if isinstance(error, LlmAway):
            return 0
        rulings = {}
    with changing(runtime, user, WORKER) as change:
        for label, row in offered.items():
            change.tx.run(queries.editing.mark_judged, id=row["id"], first=row["first_id"], second=row["second_id"])
            decision = rulings.get(label, "unsure")
            # Loaded again: a caller, or an earlier ruling, may have settled it meanwhile.
            for review in reviews.load_reviews(change.tx, 1, only=row["id"]):
                if decision != "unsure" and decision in settling.DECISIONS[review["kind"]]:
                    settling.apply_decision(change, review, decision, "llm")
        if len(offered) == _BATCH:
            change.wakes.add("summarize")
    return len(offered)
