"""The summarize stage: the judge's verdicts, then the LLM's, then the summaries that all of this changed."""

from functools import partial
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.memory.summaries import rewrite
from turnkeep_services.pipeline import judge, llm_review, poison

_PAIRS = 20
_BATCH = 50
_LLM_BATCH = 2


def summarize(runtime: Runtime, user: UUID) -> int:
    """Returns the number of pairs and entities taken."""
    judging = partial(judge.judge_queued, runtime, user)
    judged = poison.work_past_poison(runtime, user, "summarize", _PAIRS, judging, queries.judgements.drop_first)
    # Before the summaries, so that none is written around a dispute that the LLM is about to settle.
    llm_review.review_with_llm(runtime, user)
    batch = _LLM_BATCH if runtime.llm else _BATCH
    return judged + poison.work_past_poison(
        runtime, user, "summarize", batch, partial(rewrite.rewrite_queued, runtime, user), queries.summaries.drop_first
    )
