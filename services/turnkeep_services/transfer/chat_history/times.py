"""Times as exports, spreadsheets and people write them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from dateutil import parser
from pydantic import TypeAdapter, ValidationError

from turnkeep_schemas.base import Time
from turnkeep_schemas.errors import InvalidInput

_TIME: TypeAdapter[datetime] = TypeAdapter(Time)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# 1954 to 2119 as a spreadsheet's days; as Unix time, all of it would be 1 January 1970.
_SPREADSHEET_DAYS = (20_000, 80_000)
_LEAST_UNIX_SECONDS = 100_000_000


def exported(value: Any) -> datetime | None:
    """ISO 8601 or Unix time. In a vendor's export anything else counts as missing."""
    with suppress(ValidationError):
        return _TIME.validate_python(value) if value else None
    return None


def _known_zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise InvalidInput.at("at", f"the time zone {name} can mean several; write an offset such as +02:00")
    return offset


class Spellings:
    """Reads the times of one file. Whether 01/02 is in January is settled by the file's other dates, or not at all."""

    def __init__(self, day_first: bool | None, all_of_them: Callable[[], Iterable[Any]]) -> None:
        self._given = day_first
        self._all_of_them = all_of_them

    @cached_property
    def _day_first(self) -> bool | None:
        if self._given is not None:
            return self._given
        dates = filter(None, (_DAY_AND_MONTH.search(str(value)) for value in self._all_of_them()))
        orders = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[3])) > 12}
        return orders.pop() if len(orders) == 1 else None

    def read(self, value: Any) -> Any:
        """What is neither text nor a number is left for the turn's own validation."""
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return value
        text = " ".join(str(value).split())
        if _NUMBER.fullmatch(text) and not _COMPACT_DATE.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        with suppress(ValueError):
            return datetime.fromisoformat(text) if text else None
        return self._spelt_out(text)

    def _spelt_out(self, text: str) -> datetime:
        day_first: bool | None = False
        if (date := _DAY_AND_MONTH.search(text)) and int(date[1]) != int(date[3]):
            first, second = int(date[1]), int(date[3])
            # Nobody writes the month first with dots.
            day_first = first > 12 if max(first, second) > 12 else True if date[2] == "." else self._day_first
        if day_first is None:
            raise InvalidInput.at("at", f"{text} can be read in two ways; give --day-first or --month-first")
        # dateutil takes "GMT+2" to be west of Greenwich, as POSIX does, and no one else.
        plain = re.sub(r"\s*\(.*\)$", "", re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", "", text))
        with suppress(ValueError, OverflowError):
            one, other = (
                parser.parse(plain, default=default, dayfirst=day_first, tzinfos=_known_zone)
                for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
            )
            if one == other:
                return one
        raise InvalidInput.at("at", f"{text[:40]} is not a whole date; write it like 2024-06-01 09:00")


def _from_number(number: float) -> datetime | float:
    if _SPREADSHEET_DAYS[0] <= number <= _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < _LEAST_UNIX_SECONDS:
        raise InvalidInput.at("at", f"{number:g} is neither Unix time nor a spreadsheet's date")
    return number
