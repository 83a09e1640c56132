"""How a small user fares while one with 100,000 turns imports, recalls, exports and erases; and a mixed load."""

import argparse
import random
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from uuid import uuid4

import httpx

from benchmarks import data, large_user, report, system
from benchmarks.data import Record
from benchmarks.system import System
from turnkeep.transport import build_http_options, user_path

_SEED_TURNS = 1000
_QUIET_SECONDS = 20
_RECALLS_A_ROUND = 5
_PAUSE_SECONDS = 0.1
_MIXED_REQUESTS, _MIXED_AT_ONCE, _MIXED_USERS = 2000, 32, 8
_QUESTIONS = ("Where did I go on holiday?", "What are my hobbies?", "Which books have I read?", "Do I have pets?")


@dataclass
class Waits:
    recalls: list[float] = field(default_factory=list)
    facts: list[float] = field(default_factory=list)
    """From publishing a turn until its fact is there."""


def _time(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _publish_until_fact(running: System) -> None:
    running.publish([{"user": (user := uuid4().hex), "content": "I moved to Oslo last week."}])
    while not running.api.call("GET", user_path(user, "/facts"))["items"]:
        time.sleep(0.01)


def _watch(running: System, work: Callable[[], object]) -> Waits:
    """Be a small user for as long as the work takes."""
    waits = Waits()
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while not working.done():
            waits.facts.append(_time(partial(_publish_until_fact, running)))
            for question in random.choices(_QUESTIONS, k=_RECALLS_A_ROUND):
                time.sleep(_PAUSE_SECONDS)
                waits.recalls.append(
                    _time(partial(running.api.call, "POST", "/v1/users/seed/recall", {"query": question}))
                )
        working.result()
    return waits


class LargeUser:
    def __init__(self, running: System, http: httpx.Client, export: bytes, turns: list[Record]) -> None:
        self._running, self._http, self._export, self._turns = running, http, export, turns
        self.seconds: dict[str, float] = {}

    def _call(self, name: str, method: str, path: str, **request: object) -> None:
        started = time.perf_counter()
        with self._http.stream(method, user_path("large", path), **request) as reply:  # type: ignore[arg-type]
            for _ in reply.raise_for_status().iter_bytes():
                pass
        self.seconds[name] = time.perf_counter() - started

    def import_history(self) -> None:
        self._call("the import", "POST", "/import", content=self._export)
        # The workers now make vectors, and write the graph.
        time.sleep(_QUIET_SECONDS)

    def recall(self) -> None:
        self._call("the first recall", "POST", "/recall", json={"query": _QUESTIONS[0]})
        ask = partial(self._call, "a later recall", "POST", "/recall")
        times = [_time(partial(ask, json={"query": turn["content"][:80]})) for turn in self._turns[:40]]
        self.seconds["a later recall"] = median(times)
        self._call("a context", "POST", "/context", json={"query": _QUESTIONS[1]})

    def publish(self) -> None:
        self._call("accepting 1,000 turns", "POST", "/turns", json={"turns": self._turns})
        time.sleep(_QUIET_SECONDS)

    def export_and_erase(self) -> None:
        self._call("the export", "GET", "/export")
        self._call("erasing a turn", "DELETE", f"/turns/{self._turns[0]['id'].replace('/', '%2F')}?permanent=true")
        self._call("erasing the user", "DELETE", "?confirm=large")


def _send_mixed_request(http: httpx.Client, number: int) -> int:
    dice = random.Random(number)
    user, conversation = f"mixed {dice.randrange(_MIXED_USERS)}", f"c{dice.randrange(5)}"
    turn = {"content": f"I keep {number} bees.", "conversation": conversation, "channel": dice.choice(["a", "b"])}
    requests: list[tuple[str, str, object]] = []
    requests += [("POST", "/turns", {"turns": [turn]})] * 4 + [("POST", "/recall", {"query": "bees"})] * 2
    requests += [("POST", "/context", {"query": "bees"}), ("GET", "/facts", None), ("GET", "/export", None)]
    requests += [
        ("DELETE", f"/conversations/{conversation}?permanent=true", None),
        ("DELETE", f"?confirm={user}", None),
    ]
    requests += [
        ("PUT", f"/conversations/{conversation}", {"memory": True}),
        ("PUT", "/notes/values", {"text": "Joy."}),
    ]
    method, path, body = dice.choice(requests)
    return http.request(method, user_path(user, path), json=body).status_code


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds turns.jsonl")
    parser.add_argument("--turns", type=int, default=100_000, help="of the large user")
    arguments = parser.parse_args()
    seed = data.history(data.read(arguments.folder, "turns"), "seed", _SEED_TURNS)
    with system.running() as running:
        http = httpx.Client(**build_http_options(running.settings.url, running.settings.api_key, "http", timeout=1800))
        running.publish(seed)
        running.drain()
        export = large_user.multiply_export(http.get("/v1/users/seed/export").json(), arguments.turns // _SEED_TURNS)
        large = LargeUser(running, http, export, [turn | {"user": "large"} for turn in seed])
        running.recall("seed", _QUESTIONS[0])
        waits = {"is quiet": _watch(running, partial(time.sleep, _QUIET_SECONDS))}
        waits["imports"] = _watch(running, large.import_history)
        large_user.copy_vectors(running, "seed", "large")
        waits["recalls"], api_memory = _watch(running, large.recall), running.memory_mb()["api"]
        waits["publishes"] = _watch(running, large.publish)
        waits["exports and erases"] = _watch(running, large.export_and_erase)
        with ThreadPoolExecutor(_MIXED_AT_ONCE) as threads:
            statuses = Counter(threads.map(partial(_send_mixed_request, http), range(_MIXED_REQUESTS)))
    quiet, *busy = waits.values()
    waits["does any of these"] = every = Waits(*([t for w in busy for t in getattr(w, part)] for part in vars(quiet)))
    report.table(
        ("while the large user", "a recall, p95 in ms", "publish to fact, p95 in ms"),
        ((what, f"{1000 * _p95(w.recalls):.0f}", f"{1000 * _p95(w.facts):.0f}") for what, w in waits.items()),
    )
    report.table(("for the large user", "s"), ((what, f"{seconds:.2f}") for what, seconds in large.seconds.items()))
    print(f"\nAfter its recalls the API held {api_memory} MB. The mixed requests were answered: {dict(statuses)}.")
    return not report.targets(
        [
            ("a recall's p95, against its quiet value", _p95(every.recalls) / _p95(quiet.recalls), "at most", 3),
            ("publish to fact, likewise", _p95(every.facts) / _p95(quiet.facts), "at most", 3),
            ("mixed requests that got a 5xx", sum(n for status, n in statuses.items() if status >= 500), "at most", 0),
        ]
    )


if __name__ == "__main__":
    raise SystemExit(main())
