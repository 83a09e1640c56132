"""Word lists and slot definitions. In a list, words are split at white space and `_` joins a phrase."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{file}.toml").read_text("utf-8"))


def split(listed: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in listed.split())


@cache
def words(file: str, name: str) -> frozenset[str]:
    return frozenset(split(load(file)[name]))


def groups(file: str, table: str) -> dict[str, str]:
    """For each word in a table of lists, the name of its list."""
    return {word: name for name, listed in load(file)[table].items() for word in split(listed)}


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for any of these, longest first."""
    return "(?:" + "|".join(re.escape(phrase) for phrase in sorted(phrases, key=lambda p: (-len(p), p))) + ")"


def pattern(file: str, name: str) -> re.Pattern[str]:
    """A list of regular expressions, as one that ignores case."""
    return re.compile("|".join(f"(?:{part})" for part in load(file)[name]), re.IGNORECASE)
