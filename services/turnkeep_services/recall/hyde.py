"""HyDE: the LLM imagines an answer, and memory is searched for something like it. The answer is never shown."""

import json

from pydantic import BaseModel

from turnkeep_schemas.base import storable
from turnkeep_services.core import prompts
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import passages


class Imagined(BaseModel):
    answer: str


def imagine(runtime: Runtime, question: str) -> str:
    if not (llm := runtime.llm):
        return ""
    material = json.dumps({"question": question}, ensure_ascii=False)
    asking = runtime.askers.submit(llm.ask, "hyde", prompts.HYDE, material, Imagined)
    try:
        answer = asking.result(runtime.settings.recall_model_seconds).answer
    except TimeoutError:
        asking.cancel()
        raise llm.away("it was too slow for a recall") from None
    return next(iter(passages.split_into_chunks(storable(answer))), "")
