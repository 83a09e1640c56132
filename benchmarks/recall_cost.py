"""What a recall costs beside Mem0, and how that grows with the user's history and with other users'."""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from benchmarks import data, floor, mem0_peer, report, system
from benchmarks.data import Record

_LARGE = 10_000
_ROUNDS = 3


@dataclass(frozen=True)
class Cost:
    cpu: float
    latency: float
    found: float


def _ask(running: system.System, questions: list[Record]) -> Cost:
    """With the defaults: every kind, the graph, reinforcement and the context block."""
    started, latencies, shares = running.cpu_ms(), [], []
    for question in questions:
        clock = time.perf_counter()
        items = running.recall(question["user"], question["query"])
        latencies.append(1000 * (time.perf_counter() - clock))
        shares.append(data.found_share(question, [turn for item in items for turn in item["turns"][:1]]))
    return Cost((running.cpu_ms() - started).total() / len(questions), median(latencies), fmean(shares))


def _measure_context(running: system.System, questions: list[Record]) -> float:
    """The CPU-ms of one `POST /context`."""
    started = running.cpu_ms()
    for question in questions:
        running.get_context(question["user"], question["query"])
    return (running.cpu_ms() - started).total() / len(questions)


def _measure(running: system.System, questions: list[Record]) -> Cost:
    """The middle one of a few rounds, after one to warm up."""
    rounds = [_ask(running, questions) for _ in range(1 + _ROUNDS)][1:]
    return sorted(rounds, key=lambda cost: cost.cpu)[_ROUNDS // 2]


def _measure_growth(running: system.System, turns: list[Record], questions: list[Record]) -> tuple[Cost, Cost]:
    """The cost among many other users, and that for one large user."""
    running.publish(data.history(turns, "large", _LARGE))
    for other in range(-(-(9 * len(turns) - _LARGE) // len(turns))):
        running.publish(turn | {"user": f"{turn['user']} {other}"} for turn in turns)
    running.drain()
    return _measure(running, questions), _measure(running, [question | {"user": "large"} for question in questions])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds turns.jsonl and questions.jsonl")
    parser.add_argument("--without-growth", action="store_true", help="skip the large memories, which are slow to fill")
    arguments = parser.parse_args()
    turns, questions = data.read(arguments.folder, "turns"), data.read(arguments.folder, "questions")
    embedding, peer = floor.embedding_ms(turns), mem0_peer.measure(turns, questions)
    theirs = fmean(map(data.found_share, questions, peer["found"]))
    with system.running() as running:
        running.publish(turns)
        running.drain()
        alone, context = _measure(running, questions), _measure_context(running, questions)
        rows = [
            ("Mem0", f"{peer['search']:.1f}", f"{peer['latency']:.1f}", f"{theirs:.2f}"),
            ("Turnkeep", f"{alone.cpu:.1f}", f"{alone.latency:.1f}", f"{alone.found:.2f}"),
            ("`POST /context`", f"{context:.1f}", "", ""),
            ("embedding one turn, for scale", f"{embedding:.1f}", "", ""),
        ]
        targets: list[report.Target] = [
            ("CPU, against Mem0", alone.cpu / peer["search"], "at most", 0.25),
            ("CPU of a context, against Mem0", context / peer["search"], "at most", 0.25),
            ("CPU, against embedding one turn", alone.cpu / embedding, "at most", 3),
        ]
        if not arguments.without_growth:
            crowded, large = _measure_growth(running, turns, questions)
            rows += [
                ("with ten times the data in other users", f"{crowded.cpu:.1f}", f"{crowded.latency:.1f}", ""),
                (f"for a user with {_LARGE:,} turns", f"{large.cpu:.1f}", f"{large.latency:.1f}", ""),
            ]
            targets += [
                (f"latency at {_LARGE:,} turns", large.latency / alone.latency, "at most", 5),
                ("latency with ten times the data", crowded.latency / alone.latency, "at most", 1.2),
            ]
    report.table(("a recall", "CPU-ms", "latency, ms", "recall@10"), rows)
    return not report.targets(targets)


if __name__ == "__main__":
    raise SystemExit(main())
