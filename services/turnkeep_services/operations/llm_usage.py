"""Calls to the LLM and their tokens, by day and purpose."""

from turnkeep_infra.postgres import queries
from turnkeep_schemas.operations import LlmUsage
from turnkeep_services.core.runtime import Runtime


def list_usage(runtime: Runtime) -> list[LlmUsage]:
    with runtime.db.autocommit() as tx:
        return [LlmUsage.model_validate(row) for row in tx.rows(queries.llm.usage)]
