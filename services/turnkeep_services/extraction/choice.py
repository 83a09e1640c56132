"""The one place that chooses between the extractors."""

from collections.abc import Callable
from functools import partial

from turnkeep_services.core.runtime import Runtime
from turnkeep_services.extraction.llm import WINDOW_TURNS, LlmExtractor
from turnkeep_services.extraction.rules.extractor import RuleExtractor
from turnkeep_services.extraction.screening import ScreenedExtractor
from turnkeep_services.extraction.utterance import Extractor

_TURNS_WHILE_ANYONE_CHATS = 3


def choose_extractor(
    runtime: Runtime, *, allow_llm: bool = True, before_waiting: Callable[[float], None] = lambda seconds: None
) -> Extractor:
    """The LLM if one is set, and otherwise the rules. `before_waiting` hears how long each LLM call may take."""
    rules = RuleExtractor(runtime.parser, runtime.clause_model)
    if allow_llm and runtime.llm:
        return ScreenedExtractor(LlmExtractor(runtime.llm, rules, partial(before_waiting, runtime.llm.longest_call)))
    return ScreenedExtractor(rules)


def turns_per_batch(runtime: Runtime, is_anyone_chatting: bool) -> int:
    """Few while anyone chats, so that their turn is next soon. Few with an LLM too, for the task's time limit."""
    if runtime.llm:
        return min(runtime.settings.batch_turns, WINDOW_TURNS)
    if is_anyone_chatting:
        return min(runtime.settings.batch_turns, _TURNS_WHILE_ANYONE_CHATS)
    return runtime.settings.batch_turns
