"""The time zone that is stated after a time of day: "18:00 UTC", "9am PT", "3pm Tokyo time"."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from turnkeep_services.language import wordlists

_ABBREVIATIONS = wordlists.groups("time_zones", "zones")
_OFFSET = re.compile(r"(?i)[.,]? ?\(?(?:utc|gmt) ?(?P<sign>[+-])(?P<hours>1[0-4]|0?\d)(?::?(?P<minutes>[0-5]\d))?\b")
_ABBREVIATION = re.compile(rf"(?i)[.,]? ?\(?({wordlists.any_of(_ABBREVIATIONS)})\b")
_CITY = re.compile(r"(?i)[.,]? \(?([a-z]+(?: [a-z]+)?) time\b")


def read_zone(text: str) -> tzinfo | None:
    """The zone that the text starts with, if it starts with one."""
    if found := _OFFSET.match(text):
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        return timezone(-offset if found["sign"] == "-" else offset)
    if found := _ABBREVIATION.match(text):
        return ZoneInfo(_ABBREVIATIONS[found[1].lower()])
    if (found := _CITY.match(text)) and (zone := _zones_by_city().get(found[1].lower())):
        return ZoneInfo(zone)
    return None


@cache
def _zones_by_city() -> dict[str, str]:
    return {zone.rpartition("/")[2].replace("_", " ").lower(): zone for zone in sorted(available_timezones())}
