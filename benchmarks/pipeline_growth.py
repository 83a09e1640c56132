"""How the time of one more turn, and of an erasure, grows with what a user already has."""

import argparse
import random
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import median

from benchmarks import report, system
from benchmarks.data import Record
from benchmarks.system import System
from turnkeep.transport import user_path

_SAMPLES = 7
_MOST_GROWTH = 3
_FIRST_DAY = datetime(1995, 1, 1, tzinfo=UTC)
_SOUNDS = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "an", "or")]


def _make_name(number: int) -> str:
    return "".join(random.Random(number).choices(_SOUNDS, k=4)).title()


_SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "a daily habit": (lambda day: "I went to the gym today.", 10_000),
    "names that start alike": (lambda day: f"I visited University of {_make_name(day)}.", 5000),
    "one thing said again": (lambda day: "I play the oboe.", 2000),
}


def _time(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _send(running: System, user: str, turns: list[Record], wait: bool = False) -> None:
    for start in range(0, len(turns), 1000):
        running.api.call("POST", user_path(user, "/turns"), {"turns": turns[start : start + 1000]}, wait=wait)


def _time_one_more(running: System, user: str, wording: Callable[[int], str], size: int) -> list[float]:
    """The time of one more turn with a tenth of `size` stored, and with all of it."""
    turns = [
        {"content": wording(day), "conversation": f"c{day}", "at": _FIRST_DAY + timedelta(days=day)}
        for day in range(size + _SAMPLES)
    ]
    times, sent = [], 0
    for stored in (size // 10, size):
        _send(running, user, turns[sent:stored])
        running.drain(user)
        sent = stored + _SAMPLES
        times.append(median(_time(partial(_send, running, user, [turn], True)) for turn in turns[stored:sent]))
    return times


def _time_full_stops(running: System) -> list[float]:
    texts = ("The suite ran. " * 20_000, "." * 300_000 + "F")
    return [_time(partial(_send, running, f"text {at}", [{"content": text}], True)) for at, text in enumerate(texts)]


def _time_erasure(running: System) -> list[float]:
    """The time to erase a conversation of 1,000 turns, and a tenth of that for one of 10,000."""
    times = []
    for size in (1000, 10_000):
        user = f"erased {size}"
        turns = [{"role": "assistant", "conversation": "c", "content": f"{_make_name(n)} is in."} for n in range(size)]
        _send(running, user, turns)
        running.drain(user)
        erase = partial(running.api.call, "DELETE", user_path(user, "/conversations/c"), permanent=True)
        times.append(_time(erase) * 1000 / size)
    return times


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with system.running() as running:
        times = {
            f"{shape}: one more turn after {size // 10:,}, and after {size:,}": _time_one_more(
                running, shape, say, size
            )
            for shape, (say, size) in _SHAPES.items()
        }
        times["300,000 characters of prose, and of full stops"] = _time_full_stops(running)
        times["erasing 1,000 turns, and each 1,000 of 10,000"] = _time_erasure(running)
    report.table(("what", "s", "s"), ((what, f"{small:.2f}", f"{large:.2f}") for what, (small, large) in times.items()))
    return not report.targets(
        [(what, large / small, "at most", _MOST_GROWTH) for what, (small, large) in times.items()]
    )


if __name__ == "__main__":
    raise SystemExit(main())
