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


def _measure(running: system.System, questions: list[Record]) -> Cost:
    """The middle one of a few rounds, after one to warm up."""
    rounds = [_ask(running, questions) for _ in range(1 + _ROUNDS)][1:]
    return sorted(rounds, key=lambda cost: cost.cpu)[_ROUNDS // 2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds turns.jsonl and questions.jsonl")
    folder = parser.parse_args().folder
    turns, questions = data.read(folder, "turns"), data.read(folder, "questions")
    embedding, peer = floor.embedding_ms(turns), mem0_peer.measure(turns, questions)
    with system.running() as running:
        running.publish(turns)
        running.drain()
        alone = _measure(running, questions)
        running.publish(data.history(turns, "large", _LARGE))
        for other in range(-(-(9 * len(turns) - _LARGE) // len(turns))):
            running.publish(turn | {"user": f"{turn['user']} {other}"} for turn in turns)
        running.drain()
        crowded = _measure(running, questions)
        large = _measure(running, [question | {"user": "large"} for question in questions])
    theirs = fmean(map(data.found_share, questions, peer["found"]))
    report.table(
        ("a recall", "CPU-ms", "latency, ms", "recall@10"),
        [
            ("Mem0", f"{peer['search']:.1f}", f"{peer['latency']:.1f}", f"{theirs:.2f}"),
            ("Turnkeep", f"{alone.cpu:.1f}", f"{alone.latency:.1f}", f"{alone.found:.2f}"),
            ("with ten times the data in other users", f"{crowded.cpu:.1f}", f"{crowded.latency:.1f}", ""),
            (f"for a user with {_LARGE:,} turns", f"{large.cpu:.1f}", f"{large.latency:.1f}", ""),
            ("embedding one turn, for scale", f"{embedding:.1f}", "", ""),
        ],
    )
    return not report.targets(
        [
            ("CPU, against Mem0", alone.cpu / peer["search"], "at most", 0.25),
            ("CPU, against embedding one turn", alone.cpu / embedding, "at most", 3),
            (f"latency at {_LARGE:,} turns", large.latency / alone.latency, "at most", 5),
            ("latency with ten times the data", crowded.latency / alone.latency, "at most", 1.2),
        ]
    )


if __name__ == "__main__":
    raise SystemExit(main())
