"""How many pairs of names end as one entity, among those that name one thing and those that name two."""

import argparse
from pathlib import Path

from benchmarks import data, report, system
from benchmarks.data import Record
from benchmarks.system import System
from turnkeep.transport import user_path


def _state_a_fact_about_each(running: System, user: str, pair: Record) -> None:
    for name, month in zip(pair["names"], ("March", "October"), strict=True):
        fact = {"text": f"{name} wrote in {month}.", "entities": [{"name": name, "type": pair["type"]}]}
        running.api.call("POST", user_path(user, "/facts"), fact)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="each line has two `names`, their `type`, and `same`")
    pairs = {f"pair {number}": pair for number, pair in enumerate(data.read_file(parser.parse_args().file))}
    merged: dict[bool, list[bool]] = {True: [], False: []}
    with system.running() as running:
        for user, pair in pairs.items():
            _state_a_fact_about_each(running, user, pair)
        for user, pair in pairs.items():
            running.drain(user, pause=0.1)
            merged[pair["same"]].append(len({fact["subject_id"] for fact in running.list_facts(user)}) == 1)
    kinds = {"of one thing": merged[True], "of two things": merged[False]}
    report.table(("names", "pairs", "one entity"), ((kind, len(found), sum(found)) for kind, found in kinds.items()))


if __name__ == "__main__":
    main()
