"""Reads `.sql` and `.cypher` files in which each query follows a `name:` comment."""

import re
from pathlib import Path

_HEADER = re.compile(r"^(?:--|//) name: (\w+)\n", re.MULTILINE)
_COMMENT = re.compile(r"^\s*(?:--|//).*\n", re.MULTILINE)


def load(folder: Path, suffix: str) -> dict[str, str]:
    """Queries by `file.name`."""
    queries = {}
    for file in sorted(folder.glob(f"*{suffix}")):
        _, *parts = _HEADER.split(file.read_text("utf-8"))
        for name, body in zip(parts[::2], parts[1::2], strict=True):
            queries[f"{file.stem}.{name}"] = _COMMENT.sub("", body).strip().removesuffix(";")
    return queries
