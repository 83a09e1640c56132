"""How much faster four processes for each stage drain a backlog than one, with an LLM that takes 200 ms a call."""

import json
import time
from contextlib import closing
from itertools import islice

from benchmarks import chatter, report, system
from benchmarks.scripted_llm import Reply, ScriptedLlm

_CALL_SECONDS = 0.2
_USERS, _WARM_UP, _CONVERSATIONS = 4, 60, 300


def _answer(purpose: str, material: str) -> Reply:
    """Each statement about the speaker is a fact, in its own words."""
    asked = json.loads(material)
    said = [turn for turn in asked.get("turns", ()) if turn["extract"] and turn["text"].startswith(("I ", "My "))]
    facts = [{"turn": turn["id"], **dict.fromkeys(("quote", "text", "english"), turn["text"])} for turn in said]
    answers = {"extract": {"facts": facts}, "summarize": {"summary": asked.get("facts")}, "judge": {"rulings": []}}
    return Reply(answers[purpose], delay=_CALL_SECONDS)


def _drain(processes: int) -> tuple[int, float, int]:
    """Turns, seconds until nothing is pending, and calls."""
    source = chatter.conversations(1, _USERS)
    with (
        closing(ScriptedLlm(_answer)) as llm,
        system.running(llm_url=llm.url, extract_processes=processes, memory_processes=processes) as running,
    ):
        for size, prefix in ((_WARM_UP, "warm-up "), (_CONVERSATIONS, "")):
            turns = [turn | {"user": prefix + turn["user"]} for turns in islice(source, size) for turn in turns]
            llm.requests.clear()
            started = time.perf_counter()
            running.publish(turns)
            running.drain(pause=0.25)
        return len(turns), time.perf_counter() - started, len(llm.requests)


def main() -> int:
    runs = {processes: _drain(processes) for processes in (1, 4)}
    report.table(
        ("processes", "turns", "seconds", "LLM calls"),
        ((processes, turns, f"{seconds:.1f}", calls) for processes, (turns, seconds, calls) in runs.items()),
    )
    return not report.targets([("four processes against one", runs[1][1] / runs[4][1], "at least", 3)])


if __name__ == "__main__":
    raise SystemExit(main())
