"""Dates written back out at the precision they were said with."""

import re
from datetime import datetime, timedelta, timezone
from typing import TypedDict

from turnkeep_schemas.claims import Precision

_SEASONS = ("winter", "spring", "summer", "autumn")
_RELATIVE = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|(?:last|next|this) \w+|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.IGNORECASE,
)
_DAYS = {"week": 7, "month": 31, "season": 92, "year": 366, "decade": 3653}


class DatedText(TypedDict):
    """A fact's words and when they were said to be true. Any row that has these columns will do."""

    text: str
    occurred_at: datetime
    precision: Precision | None
    utc_offset: int


def period_length(precision: str | None) -> timedelta:
    """How long, at most, the period is that a date of this precision names."""
    return timedelta(days=_DAYS.get(precision or "day", 1))


def to_local_time(moment: datetime, utc_offset: int) -> datetime:
    """In the speaker's time zone, where "yesterday" falls on the day that they meant."""
    return moment.astimezone(timezone(timedelta(seconds=utc_offset)))


def write_date(moment: datetime, precision: str | None) -> str:
    day = f"{moment.day} {moment:%B} {moment.year}"
    return {
        "decade": f"the {moment.year}s",
        "year": str(moment.year),
        "season": f"{_SEASONS[moment.month % 12 // 3]} {moment.year}",
        "month": f"{moment:%B} {moment.year}",
        "week": f"the week of {day}",
    }.get(precision or "day", day)


def with_date(fact: DatedText) -> str:
    """The fact's text, with the date that "yesterday" stood for when it was said."""
    text = fact["text"]
    if fact["precision"] and _RELATIVE.search(text):
        day = write_date(to_local_time(fact["occurred_at"], fact["utc_offset"]), fact["precision"])
        return f"{text.rstrip('.!')} ({day})"
    return text
