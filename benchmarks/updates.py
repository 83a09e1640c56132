"""What a later turn does to the facts of an earlier one, where it updates them and where it does not."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from benchmarks import data, report, system
from benchmarks.data import Record
from benchmarks.system import System


def _tell_each_user(running: System, pairs: dict[str, Record], which: str) -> None:
    running.publish(pair[which] | {"user": user, "conversation": which} for user, pair in pairs.items())
    for user in pairs:
        running.drain(user, pause=0.1)


def _name_verdict(fact: Record) -> str:
    if fact["status"] == "superseded":
        return "superseded"
    return "marked" if fact.get("maybe_superseded_by") else "stands"


def _read_verdicts(running: System, user: str) -> dict[str, str]:
    return {fact["id"]: _name_verdict(fact) for fact in running.list_facts(user)}


def _measure(running: System, file: Path) -> Iterator[object]:
    """The cells of one row. Each pair goes to a user of its own."""
    pairs = {uuid4().hex: pair for pair in data.read_file(file)}
    _tell_each_user(running, pairs, "old")
    before = {user: _read_verdicts(running, user) for user in pairs}
    _tell_each_user(running, pairs, "new")

    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for user, pair in pairs.items():
        after = _read_verdicts(running, user)
        changes = {after.get(fact) for fact, verdict in before[user].items() if verdict == "stands"}
        count = counts[pair["update"]]
        count["pairs"] += 1
        count["superseded"] += "superseded" in changes
        count["noticed"] += "superseded" in changes or "marked" in changes

    yield file
    for count in counts.values():
        yield from (count["pairs"], count["superseded"], count["noticed"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="each line has the turns `old` and `new`, and `update`")
    files = parser.parse_args().files
    with system.running() as running:
        columns = ("set", "updates", "superseded", "noticed", "other pairs", "superseded", "noticed")
        report.table(columns, (list(_measure(running, file)) for file in files))


if __name__ == "__main__":
    main()
