"""A dry run: what would be extracted from a text, and why. Nothing is stored."""

from uuid import uuid4

from turnkeep_schemas.claims import Claim
from turnkeep_schemas.editing import ExplainedClaim, ExplainedEntity, ExplainRequest, Explanation, Skipped
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.extraction.choice import choose_extractor
from turnkeep_services.extraction.utterance import CONTEXT_TURNS, Utterance
from turnkeep_services.language.references import label


def explain(runtime: Runtime, user: str, request: ExplainRequest) -> Explanation:
    at = request.at or runtime.clock()
    context = [Utterance(uuid4(), t.content, t.at or at, t.role, t.speaker) for t in request.context[-CONTEXT_TURNS:]]
    turn = Utterance(uuid4(), request.text, at, "user", request.speaker, tuple(context))
    (reading,) = choose_extractor(runtime, allow_llm=request.llm).extract([turn])
    return Explanation(
        extractor="llm" if reading.llm == "answered" else "local",
        claims=[_explained(claim, user) for claim in reading.claims],
        skipped=[Skipped(text=text, reason=reason) for text, reason in reading.skipped],
    )


def _explained(claim: Claim, user: str) -> ExplainedClaim:
    return ExplainedClaim(
        **claim.model_dump(exclude={"subject"}),
        subject=label(claim.subject, user),
        entities=[ExplainedEntity(name=label(m.reference, user), type=m.reference.type) for m in claim.mentions],
        attribute=claim.slot.attribute,
        holds=claim.slot.holds,
        ends=[" ".join(term.strip("@#") for term in ending.terms).strip() for ending in claim.endings],
        reason=claim.rule,
    )
