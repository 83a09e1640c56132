"""Reads `.sql` and `.cypher` files in which each query follows a `name:` comment."""

import re
from pathlib import Path

_HEADER = re.compile(r"^(?:--|//) name: (\w+)\n", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*(?:--|//).*\n", re.MULTILINE)


def read_file(file: Path) -> dict[str, str]:
    """A file's queries by name."""
    _, *parts = _HEADER.split(file.read_text("utf-8"))
    names, bodies = parts[::2], parts[1::2]
    return {name: _COMMENT.sub("", body).strip().removesuffix(";") for name, body in zip(names, bodies, strict=True)}
