"""When a passing state, such as a cold, is over. Pure.

The timeline knows no clock. So a passing fact holds, with `ended_at` set, until a verdict by time confirms that end.
"""

from collections.abc import Sequence

from turnkeep_services.memory.contradiction.runs import Run, Verdict

TIME = "time"
"""The judge of those verdicts. They are applied here, and kept out of the timeline."""
PASSED = "its time has passed"


def settle_end(run: Run, verdicts: Sequence[Verdict], pinned: bool) -> None:
    """Give a passing state its end. `verdicts` are those on the run's claims.

    A verdict by time counts only for the end that it saw, so a repetition that arrives late still extends the fact.
    """
    end = run.passes_at
    if end is None or pinned or run.validity == "retracted" or any(map(_overrules_time, verdicts)):
        return
    if run.ended_at and run.ended_at <= end:
        return
    seen_to_pass = any(v.judge == TIME and v.ended_at and v.ended_at >= end for v in verdicts)
    if seen_to_pass or run.validity == "ended":
        run.close("ended", PASSED, end, None, TIME)
    else:
        run.ended_at = end


def _overrules_time(verdict: Verdict) -> bool:
    """Tell whether someone has said when the fact ended, or has reinstated it after it passed."""
    is_reinstatement = verdict.verdict == "compatible" and verdict.other is None
    return is_reinstatement or (verdict.verdict == "ended" and verdict.judge != TIME)
