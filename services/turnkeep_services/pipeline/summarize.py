"""The summarize stage."""

from uuid import UUID

from turnkeep_services.editing import judging
from turnkeep_services.runtime import Runtime
from turnkeep_services.summaries import rewrite


def summarize(runtime: Runtime, user: UUID) -> int:
    """Returns the number of entities taken."""
    # First, so that no summary is written around a dispute that the LLM is about to settle.
    judging.judge(runtime, user)
    return rewrite.queued(runtime, user)
