"""Lets the LLM reword a summary. It is shown the facts that the summary may draw on, and no others."""

import json
import logging

from pydantic import BaseModel

from turnkeep_infra.models.llm import Llm, LlmError
from turnkeep_schemas.base import storable
from turnkeep_services.core import prompts
from turnkeep_services.memory.summaries.compose import Draft

log = logging.getLogger(__name__)


class Prose(BaseModel):
    summary: str


def reword_summary(llm: Llm, draft: Draft, audience: str) -> Draft:
    """The draft as it is when the LLM fails, or writes far more than the facts can hold."""
    instructions = prompts.PUBLIC_SUMMARY if audience == "public" else prompts.PRIVATE_SUMMARY
    try:
        answer = llm.ask("summarize", instructions, json.dumps({"facts": draft.text}, ensure_ascii=False), Prose)
    except LlmError as error:
        log.warning("the LLM did not summarize", extra={"fields": {"reason": str(error)}})
        return draft
    text = " ".join(storable(answer.summary).split())
    return Draft(text, draft.cites, "llm") if 0 < len(text) <= 2 * len(draft.text) + 100 else draft
