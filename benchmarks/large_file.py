"""The time and the memory that reading a made-up ChatGPT export takes, at two sizes."""

import json
import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import chatter, report
from benchmarks.data import Record
from turnkeep_services.transfer.chat_history import reading

_MEGABYTES = (50, 500)
_START = 1_700_000_000


def _as_chat(number: int, turns: list[Record]) -> Record:
    nodes = {}
    for place, turn in enumerate(turns):
        message = {"author": {"role": "user"}, "content": {"parts": [turn["content"] * 20]}, "create_time": _START}
        nodes[str(place)] = {"parent": str(place - 1) if place else None, "message": message}
    return {"id": str(number), "mapping": nodes, "current_node": str(len(turns) - 1)}


def _write_export(file: Path, megabytes: int) -> None:
    with file.open("w", encoding="utf-8") as export:
        for number, turns in enumerate(chatter.conversations(1, 1)):
            export.write(("," if number else "[") + json.dumps(_as_chat(number, turns)))
            if export.tell() >= megabytes * 2**20:
                break
        export.write("]")


def _measure(file: Path) -> Iterator[tuple[object, ...]]:
    for megabytes in _MEGABYTES:
        _write_export(file, megabytes)
        started = time.perf_counter()
        messages = sum(1 for _ in reading.read(file, reading.Options()))
        seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        yield megabytes, f"{messages:,}", f"{seconds:.1f}", peak // 1024


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="turnkeep-benchmark-") as folder:
        report.table(("MB", "messages", "seconds", "most memory, MB"), _measure(Path(folder, "conversations.json")))


if __name__ == "__main__":
    main()
