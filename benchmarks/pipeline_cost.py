"""What a turn costs in the whole pipeline, beside Mem0 and the floor; and what the idle system costs."""

import argparse
import time
from pathlib import Path

from benchmarks import data, floor, mem0_peer, report, system

_WARM_UP = 1000
_IDLE_SECONDS = 60


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds turns.jsonl")
    parser.add_argument("--without-mem0", action="store_true")
    arguments = parser.parse_args()
    turns = data.read(arguments.folder, "turns")
    least = floor.embedding_ms(turns) + floor.parse_ms(turns)
    peer = float("nan") if arguments.without_mem0 else mem0_peer.measure(turns, [])["store"]
    with system.running() as running:
        running.publish(data.history(turns, "warm-up", _WARM_UP))
        running.drain()
        before, clock = running.cpu_ms(), time.perf_counter()
        running.publish(turns)
        running.drain()
        used, seconds = running.cpu_ms() - before, time.perf_counter() - clock
        time.sleep(10)
        before = running.cpu_ms()
        time.sleep(_IDLE_SECONDS)
        idle, memory = running.cpu_ms() - before, running.memory_mb()
    own = used.total() / len(turns)
    report.table(
        ("process", "CPU-ms a turn", "idle, % of a core", "idle, MB"),
        [
            *((n, f"{used[n] / len(turns):.2f}", f"{idle[n] / _IDLE_SECONDS / 10:.1f}", memory[n]) for n in memory),
            ("all of Turnkeep", f"{own:.1f}", f"{idle.total() / _IDLE_SECONDS / 10:.1f}", memory.total()),
            ("Mem0", f"{peer:.1f}", "", ""),
            ("the floor", f"{least:.1f}", "", ""),
        ],
    )
    print(f"\n{len(turns) / seconds:.0f} turns a second")
    return not report.targets(
        [
            ("CPU a turn, against Mem0", own / peer, "at most", 1),
            ("CPU a turn, against the floor", own / least, "at most", 2),
            ("idle, % of a core", idle.total() / _IDLE_SECONDS / 10, "at most", 5),
            ("idle, GB", memory.total() / 1024, "at most", 2.5),
        ]
    )


if __name__ == "__main__":
    raise SystemExit(main())
