"""Reads who wrote a text, and when, from the YAML block at its start. Pure."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import yaml
from dateutil import parser

from turnkeep_schemas.base import MAX_NAME_CHARS

_BLOCK = re.compile(r"\ufeff?---[ \t]*\n(.{0,10000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_YEAR_FIRST_OR_NAMED_MONTH = re.compile(r"\A\d{4}[-/.]|[A-Za-z]{3}")


@dataclass(frozen=True)
class FrontMatter:
    author: str | None = None
    at: datetime | None = None


def read_front_matter(text: str) -> FrontMatter:
    fields = None
    if block := _BLOCK.match(text):
        # The base loader leaves every value as text.
        with suppress(yaml.YAMLError, RecursionError):
            fields = yaml.load(block[1], yaml.BaseLoader)
    if not isinstance(fields, dict):
        return FrontMatter()
    texts = {name.lower(): _read_text(value) for name, value in fields.items()}
    author = texts.get("author", "").strip("[] ")[:MAX_NAME_CHARS]
    return FrontMatter(author or None, _read_date(texts.get("date") or texts.get("created", "")))


def _read_text(value: object) -> str:
    names = value if isinstance(value, list) else [value]
    return " and ".join(name for name in names if isinstance(name, str))


def _read_date(text: str) -> datetime | None:
    """A date that is not whole, or that can be read in two ways as 01/02/2024 can, is not guessed at."""
    defaults = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(text[:100], default=default) for default in defaults)
        if one == other and _YEAR_FIRST_OR_NAMED_MONTH.search(text) and 1000 <= one.year <= 9000:
            return one
    return None


def blank_front_matter(text: str) -> str:
    """Return the text at the same length, without its front matter, which is about the text and no part of it."""
    block = _BLOCK.match(text)
    return "\n" * block.end() + text[block.end() :] if block and read_front_matter(text) != FrontMatter() else text
