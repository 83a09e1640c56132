"""Calls to the LLM and their tokens, by day and purpose."""

from turnkeep_schemas.operations import LlmUsage
from turnkeep_services.runtime import Runtime


def listed(runtime: Runtime) -> list[LlmUsage]:
    with runtime.db.read() as tx:
        return [LlmUsage.model_validate(row) for row in tx.rows("llm.usage")]
