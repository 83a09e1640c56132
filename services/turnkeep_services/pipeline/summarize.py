"""The summarize stage."""

from functools import partial
from uuid import UUID

from turnkeep_services.editing import judging
from turnkeep_services.pipeline import poison
from turnkeep_services.runtime import Runtime
from turnkeep_services.summaries import rewrite

_BATCH = 200
_LLM_BATCH = 2


def summarize(runtime: Runtime, user: UUID) -> int:
    """Returns the number of entities taken."""
    # First, so that no summary is written around a dispute that the LLM is about to settle.
    judging.judge(runtime, user)
    batch = _LLM_BATCH if runtime.llm else _BATCH
    return poison.past(
        runtime, user, "summarize", batch, partial(rewrite.queued, runtime, user), "summaries.drop_first"
    )
