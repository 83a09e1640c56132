"""Publishes the same turns calmly and amid faults, and compares what comes of them."""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from random import Random

from benchmarks import chatter, outcome, report, system
from benchmarks.data import Record
from benchmarks.faults import Faults
from benchmarks.system import System, persistently
from turnkeep.transport import user_path
from turnkeep_schemas.errors import Unavailable

Conversation = list[Record]

_FAULTS_A_ROUND = 5
_SECONDS_BETWEEN_FAULTS = 1.5
_ROUND_SECONDS = 12


@dataclass
class Result:
    turns: int = 0
    faults: list[str] = field(default_factory=list)
    compared: int = 0
    differences: list[str] = field(default_factory=list)
    audited_twice: list[str] = field(default_factory=list)
    resumed: list[float] = field(default_factory=list)
    """For each round, the seconds from the last process starting again until a new turn is in the graph."""


def _publish(running: System, prefix: str, conversations: list[Conversation], seconds: float = 0) -> None:
    """Half by stream and half by HTTP, side by side, spread over that many seconds."""

    def by_http(turns: Conversation) -> None:
        running.api.call("POST", user_path(turns[0]["user"], "/turns"), {"turns": turns})

    def produce(send: Callable[[Conversation], None], own: list[Conversation]) -> None:
        for turns in own:
            persistently(partial(send, [turn | {"user": prefix + turn["user"]} for turn in turns]))
            time.sleep(seconds / len(own))

    with ThreadPoolExecutor(2) as producers:
        list(producers.map(produce, (running.publish, by_http), (conversations[::2], conversations[1::2])))


def _until_through(running: System, user: str | None) -> None:
    def look() -> None:
        left = running.api.call("GET", user_path(user, "/backlog"))
        if left["pending"] or left["graph_pending"]:
            raise Unavailable(f"the backlog does not empty: {left}")

    persistently(look)


def _resumption(running: System, user: str) -> float:
    while not all(running.stack.supervisor.processes().values()):
        time.sleep(0.05)
    started = time.monotonic()
    persistently(partial(running.publish, [{"id": "probe", "user": user, "content": "I keep bees."}]))
    while not list(persistently(lambda: running.api.call("GET", user_path(user, "/turns")))["items"]):
        time.sleep(0.1)
    _until_through(running, user)
    return time.monotonic() - started


def run(running: System, seed: int, rounds: int, users: int, conversations_a_round: int) -> Result:
    """Every fault is dealt once before any is dealt again."""
    dice, result, source = Random(seed), Result(), chatter.conversations(seed, users)
    slices = [list(islice(source, conversations_a_round)) for _ in range(rounds)]
    result.turns = sum(len(turns) for conversations in slices for turns in conversations)
    calm, shaken = f"calm {seed} ", f"shaken {seed} "
    with closing(Faults(running, dice)) as faults, ThreadPoolExecutor(1) as producer:
        for conversations in slices:
            _publish(running, calm, conversations)
        for user in map(str, range(users)):
            running.drain(calm + user)
        deck: list[str] = []
        for number, conversations in enumerate(slices):
            publishing = producer.submit(_publish, running, shaken, conversations, _ROUND_SECONDS)
            for _ in range(_FAULTS_A_ROUND):
                time.sleep(dice.uniform(0, _SECONDS_BETWEEN_FAULTS))
                deck = deck or dice.sample(list(faults.all), len(faults.all))
                result.faults.append(deck.pop())
                faults.all[result.faults[-1]]()
            result.resumed.append(_resumption(running, f"probe {seed} {number}"))
            publishing.result()
        faults.thawed()
        _until_through(running, None)
    for user in map(str, range(users)):
        expected, found = (
            persistently(partial(outcome.describe_memory, running, prefix + user)) for prefix in (calm, shaken)
        )
        result.compared += expected.total()
        result.differences += [f"user {user} lacks {line}" for line in expected - found]
        result.differences += [f"user {user} also has {line}" for line in found - expected]
        result.audited_twice += outcome.audited_twice(running, shaken + user)
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--rounds", type=int, default=8)
    arguments = parser.parse_args()
    results = {}
    for seed in arguments.seeds:
        with system.running(audit_level="verbose") as running:
            results[seed] = found = run(running, seed, arguments.rounds, users=25, conversations_a_round=50)
        resumptions = ", ".join(f"{seconds:.1f}" for seconds in found.resumed)
        print(f"seed {seed} resumed after {resumptions} s")
        print(*found.differences[:20], *found.audited_twice[:20], sep="\n", flush=True)
    report.table(
        ("seed", "turns", "faults", "items compared", "differences", "audited twice", "slowest resumption, s"),
        (
            (
                seed,
                r.turns,
                len(r.faults),
                r.compared,
                len(r.differences),
                len(r.audited_twice),
                f"{max(r.resumed):.1f}",
            )
            for seed, r in results.items()
        ),
    )
    return any(r.differences or r.audited_twice or max(r.resumed) > 30 for r in results.values())


if __name__ == "__main__":
    raise SystemExit(main())
