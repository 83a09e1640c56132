"""How long a lone turn takes, also during another user's import; and how cost and memory grow with a history."""

import argparse
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import quantiles

from benchmarks import data, report, system
from benchmarks.data import Record
from benchmarks.system import System
from turnkeep.transport import user_path

_SMALL, _LARGE, _SAMPLE = 2_000, 20_000, 1_000
_LONE_TURNS = 60
_PAUSE_SECONDS = 0.5

_numbers = count()


def _lone_turn(running: System) -> float:
    """Seconds from its XADD until a recall finds its fact."""
    user, started = f"lone {next(_numbers)}", time.perf_counter()
    running.publish([{"user": user, "content": "I moved to Oslo last week."}])
    while not running.api.call("POST", user_path(user, "/recall"), {"query": "Oslo", "kinds": ["fact"]})["items"]:
        time.sleep(0.03)
    return time.perf_counter() - started


def _lone_turns(running: System, more: Callable[[int], bool], pause: float) -> list[float]:
    times: list[float] = []
    while more(len(times)):
        times.append(_lone_turn(running))
        time.sleep(pause)
    return times


def _cost(running: System, user: str, sample: list[Record]) -> tuple[float, int]:
    """CPU-ms a turn, and then the workers' MB."""
    before = running.cpu_ms()
    running.publish(
        turn | {"user": user} | {field: f"{turn['user']}/{turn[field]}" for field in ("id", "conversation")}
        for turn in sample
    )
    running.drain()
    used = (running.cpu_ms() - before).total() / len(sample)
    return used, sum(mb for name, mb in running.memory_mb().items() if name.startswith("worker-"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds turns.jsonl")
    turns = data.read(parser.parse_args().folder, "turns")
    sample = turns[:_SAMPLE]
    with system.running() as running:
        running.publish(data.history(turns, "small", _SMALL))
        running.drain()
        small, memory_before = _cost(running, "small", sample)
        alone = _lone_turns(running, lambda done: done < _LONE_TURNS, _PAUSE_SECONDS)
        running.publish(data.history(turns, "large", _LARGE))
        crowded = _lone_turns(
            running, lambda _: running.api.call("GET", user_path("large", "/backlog"))["pending"], 6 * _PAUSE_SECONDS
        )
        running.drain()
        large, memory_after = _cost(running, "large", sample)
    report.table(
        ("a user with", "CPU-ms a turn", "workers, MB"),
        [(f"{_SMALL:,} turns", f"{small:.1f}", memory_before), (f"{_LARGE:,} turns", f"{large:.1f}", memory_after)],
    )
    print(f"\nThe slowest of {len(crowded)} lone turns during the import took {max(crowded):.1f} s.")
    return not report.targets(
        [
            ("a lone turn, p95 in s", quantiles(alone, n=20)[-1], "at most", 1),
            (f"the same during an import of {_LARGE:,}", quantiles(crowded, n=20)[-1], "at most", 5),
            (f"CPU a turn, {_LARGE:,} against {_SMALL:,}", large / small, "at most", 1.5),
            ("workers' memory, likewise", memory_after / memory_before, "at most", 1.1),
        ]
    )


if __name__ == "__main__":
    raise SystemExit(main())
