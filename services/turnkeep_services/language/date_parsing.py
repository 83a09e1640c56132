"""Finds a date in a clause and resolves it against the turn's time, keeping its precision."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from turnkeep_schemas.claims import Precision, Tense
from turnkeep_services.language import numerals, wordlists
from turnkeep_services.language.time_zones import read_zone

MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
# Northern hemisphere: a turn does not say where it was spoken.
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_DAYS_AWAY = {"the day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0}
_DAYS_AWAY |= {"this morning": 0, "this afternoon": 0, "this evening": 0, "tomorrow": 1, "the day after tomorrow": 2}
_AMOUNTS = {"a": 1, "an": 1, "a couple": 2, "a couple of": 2, "couple of": 2, "a few": 3, "few": 3, "several": 3}

_MONTH = rf"(?P<month>{wordlists.any_of([*MONTHS, *(month[:3] for month in MONTHS), 'sept'])})\b\.?"
_FULL_MONTH = rf"(?P<month>{wordlists.any_of(MONTHS)})"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_WEEKDAY = wordlists.any_of(WEEKDAYS)
_WHICH = r"(?P<which>last|next|this past|this coming|this|the past|the coming)"
_AMOUNT = (
    rf"(?:(?:about|around|almost|nearly|over|roughly) )?(?P<amount>\d{{1,3}}"
    rf"|{numerals.SPELT_PATTERN}|{wordlists.any_of(_AMOUNTS)})"
)
_UNIT = r"(?P<unit>day|week|fortnight|month|year|decade)s?"
_LEAD = r"(?:(?:back in|in|on|at|since|by|until|during|from|for|over|around|early|late|earlier|later|mid)[ -])*"
CLOCK = re.compile(
    r"\b(?:(?P<hour>[01]?\d|2[0-3])(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?P<hours>[01]?\d|2[0-3]):(?P<minutes>[0-5]\d)\b|(?P<noon>noon|midday|midnight)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class When:
    start: int
    end: int
    moment: datetime
    """The start of the period named, in the speaker's time zone."""
    precision: Precision


Found = re.Match[str]
Resolved = tuple[datetime, Precision]


def _period(today: datetime, unit: str, count: int) -> Resolved:
    """The day, week, month or year that lies `count` of them away."""
    if unit in ("week", "fortnight"):
        return today + timedelta(weeks=count * (2 if unit == "fortnight" else 1), days=-today.weekday()), "week"
    if unit == "month":
        return today + relativedelta(months=count, day=1), "month"
    if unit in ("year", "decade"):
        return today + relativedelta(years=count * (10 if unit == "decade" else 1), month=1, day=1), "year"
    return today + timedelta(days=count), "day"


def _counted(today: datetime, unit: str, count: int) -> Resolved:
    """Weeks are counted from today, not from Monday: "in two weeks" is this day, give or take."""
    moment, precision = _period(today, unit, count)
    return moment + timedelta(today.weekday() if precision == "week" else 0), precision


def _direction(found: Found, tense: Tense) -> int:
    which = (found.groupdict().get("which") or "").lower()
    if which and which != "this":
        return -1 if which.endswith(("last", "past")) else 1
    return -1 if tense == "past" or found[0].lower().startswith("since") else 1


def _month(found: Found) -> int:
    name = found["month"].lower()
    return int(name) if name.isdigit() else [month[:3] for month in MONTHS].index(name[:3]) + 1


def _nearest(candidates: list[datetime], today: datetime, direction: int) -> datetime:
    return max(c for c in candidates if c <= today) if direction < 0 else min(c for c in candidates if c >= today)


def _given_year(found: Found, today: datetime) -> int | None:
    parts = found.groupdict()
    if parts.get("year"):
        return int(found["year"])
    return today.year + {"last": -1, "this": 0, "next": 1}[parts["of"].lower()] if parts.get("of") else None


def _calendar_day(found: Found, today: datetime, tense: Tense) -> Resolved:
    month, day = _month(found), int(found["day"])
    if year := _given_year(found, today):
        return today.replace(year=year, month=month, day=day), "day"
    years = [year for year in range(today.year - 4, today.year + 5) if day <= calendar.monthrange(year, month)[1]]
    return _nearest([today.replace(year, month, day) for year in years], today, _direction(found, tense)), "day"


def _numeric_day(found: Found, today: datetime, _: Tense) -> Resolved:
    first, second = int(found["first"]), int(found["second"])
    if first != second and max(first, second) <= 12:
        # 03/04/2024 is March or April, depending on who wrote it. Only the year is certain.
        return today.replace(int(found["year"]), 1, 1), "year"
    return today.replace(int(found["year"]), min(first, second), max(first, second)), "day"


def _calendar_month(found: Found, today: datetime, tense: Tense) -> Resolved:
    month, first = _month(found), today.replace(day=1)
    if year := _given_year(found, today):
        return first.replace(year, month), "month"
    which = (found.groupdict().get("which") or "this").lower()
    months = [first.replace(today.year + away, month) for away in (-1, 0, 1)]
    return _nearest([m for m in months if which == "this" or m != first], first, _direction(found, tense)), "month"


def _season(found: Found, today: datetime, tense: Tense) -> Resolved:
    month = _SEASONS[found["season"].lower()]
    if year := _given_year(found, today):
        return today.replace(year, month, 1), "season"
    starts = [today.replace(today.year + away, month, 1) for away in (-2, -1, 0, 1)]
    under_way = [start for start in starts if start <= today < start + relativedelta(months=3)]
    if under_way and (found.groupdict().get("which") or "this").lower() == "this":
        return under_way[0], "season"
    return _nearest([start for start in starts if start not in under_way], today, _direction(found, tense)), "season"


def _weekday(found: Found, today: datetime, tense: Tense) -> Resolved:
    wanted = WEEKDAYS.index(found["weekday"].lower())
    if week := found["week"]:
        return _period(today, "week", {"last": -1, "this": 0, "next": 1}[week.lower()])[0] + timedelta(wanted), "day"
    direction = _direction(found, tense)
    away = (wanted - today.weekday()) * direction % 7
    return today + timedelta(direction * (away or (0 if (found["which"] or "").lower() == "this" else 7))), "day"


def _weekend(found: Found, today: datetime, tense: Tense) -> Resolved:
    saturday = today + timedelta(5 - today.weekday())
    which = (found["which"] or "this").lower()
    if _direction(found, tense) < 0:
        return saturday - timedelta(0 if which == "this" and saturday <= today else 7), "day"
    return saturday + timedelta(7 if which == "next" else 0), "day"


def _day_of_month(found: Found, today: datetime, tense: Tense) -> Resolved:
    day = int(found["day"])
    months = [today + relativedelta(months=away, day=day) for away in range(-2, 3)]
    return _nearest([month for month in months if month.day == day], today, _direction(found, tense)), "day"


def _amount(found: Found) -> int:
    return int(_AMOUNTS.get(found["amount"].lower()) or numerals.read_number(found["amount"]) or 1)


def _from_now(found: Found, today: datetime, tense: Tense) -> Resolved:
    if tense == "past":
        raise ValueError("in the past, 'in three days' is how long it took")
    return _counted(today, found["unit"].lower(), _amount(found))


def _relative_period(found: Found, today: datetime, tense: Tense) -> Resolved:
    return _period(today, found["unit"].lower(), 0 if found["which"].lower() == "this" else _direction(found, tense))


def _decade(found: Found, today: datetime, _: Tense) -> Resolved:
    year = int(found["decade"])
    year += 0 if year > 100 else 2000 if 2000 + year <= today.year else 1900
    return today.replace(year, 1, 1), "decade"


def _year(found: Found, today: datetime, _: Tense) -> Resolved:
    if found["lead"].lower() in ("by", "around", "of") and _AMOUNT_BEFORE.search(found.string, 0, found.start("year")):
        raise ValueError("'a budget of 2000' and 'went up by 1900' are amounts")
    if (unit := re.match(r"(?i) ?([a-z]+|[$€£%×])", found.string[found.end() :])) and unit[1].lower() in _UNITS:
        raise ValueError("'in 2000 words' is an amount")
    return today.replace(int(found["year"]), 1, 1), "year"


_UNITS = wordlists.words("numbers", "units")
_AMOUNT_BEFORE = re.compile(rf"(?i)\b{wordlists.any_of(wordlists.words('numbers', 'amount_words'))}(?:s|d|ed)?\b")
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?P<of>last|this|next) year))"
_SEASON = rf"(?P<season>{wordlists.any_of(_SEASONS)})"
_RULES: list[tuple[str, Callable[[Found, datetime, Tense], Resolved]]] = [
    (rf"{_YEAR}-(?P<month>[01]\d)-(?P<day>[0-3]\d)", _calendar_day),
    (rf"(?<!version )(?<!release )(?<![\d.])(?P<first>[0-3]?\d)[/.](?P<second>[0-3]?\d)[/.]{_YEAR}", _numeric_day),
    (rf"(?:{_WEEKDAY},? )?(?:the )?{_DAY} (?:of )?{_MONTH}{_OF_YEAR}?", _calendar_day),
    (rf"(?:{_WEEKDAY},? )?{_MONTH} (?:the )?{_DAY}\b{_OF_YEAR}?", _calendar_day),
    (rf"{_MONTH}{_OF_YEAR}", _calendar_month),
    (rf"(?:the )?{_SEASON}{_OF_YEAR}", _season),
    (rf"{_AMOUNT} {_UNIT} (?:ago|back)", lambda f, today, _: _counted(today, f["unit"].lower(), -_amount(f))),
    (rf"in {_AMOUNT} {_UNIT}", _from_now),
    (rf"{_AMOUNT} {_UNIT} from now", _from_now),
    (
        rf"(?P<near>{wordlists.any_of(_DAYS_AWAY)})(?: (?:morning|afternoon|evening|night))?",
        lambda f, today, _: _period(today, "day", _DAYS_AWAY[f["near"].lower()]),
    ),
    (
        rf"(?<!every )(?<!each )(?<!other )(?:{_WHICH} )?(?P<weekday>{_WEEKDAY})(?: (?:morning|afternoon|evening"
        rf"|night))?(?: (?P<week>last|this|next) week)?",
        _weekday,
    ),
    (rf"(?:{_WHICH}|(?:at|over|on) the) weekend", _weekend),
    (rf"{_WHICH} {_FULL_MONTH}", _calendar_month),
    (
        rf"(?:(?:in|since|by|until|for|to|of|is|early|late"
        rf"|mid)[ -])+(?<!to (?=march))(?<!to (?=may)){_FULL_MONTH}(?!')",
        _calendar_month,
    ),
    (r"(?-i:(?<=to )(?P<month>March|May))", _calendar_month),
    (rf"(?:{_WHICH}|(?:in|since|over|during)(?: the)?) {_SEASON}", _season),
    (r"(?<!the )(?P<which>last|next|this past|this) (?P<unit>week|month|year)", _relative_period),
    (r"the year before last", lambda _, today, __: _period(today, "year", -2)),
    (r"the other day", lambda _, today, __: _period(today - timedelta(3), "week", 0)),
    (r"in the (?:early |late |mid-?)?'?(?P<decade>(?:1[89]|20)?\d0)'?s", _decade),
    (rf"(?P<lead>in|since|by|until|around|during|of|circa|early|late) {_YEAR}(?![,.]?\d)", _year),
    (r"the (?P<day>[0-3]?\d)(?:st|nd|rd|th)(?! (?!at\b|now\b|instead\b)[a-z])", _day_of_month),
]
_COMPILED = [(re.compile(rf"\b{_LEAD}{rule}(?![\w])", re.IGNORECASE), resolve) for rule, resolve in _RULES]
_MAY_HOLD_ONE = re.compile(
    rf"\d|day|week|fortnight|month|year|decade|night|tomorrow|this |{wordlists.any_of([*MONTHS, *_SEASONS])}",
    re.IGNORECASE,
)


def find(text: str, at: datetime, tense: Tense) -> When | None:
    """The tense decides which Friday "on Friday" is."""
    if not _MAY_HOLD_ONE.search(text):
        return None
    today = at.replace(hour=0, minute=0, second=0, microsecond=0)
    for rule, resolve in _COMPILED:
        for found in rule.finditer(text):
            try:
                moment, precision = resolve(found, today, tense)
            except (ValueError, OverflowError):
                continue
            if precision == "day" and (time := time_of_day(text)):
                moment, precision = _in_stated_zone(moment + time, text), "minute"
            start = found.start() + 3 * found[0].lower().startswith(("is ", "to "))
            return When(start, found.end(), moment, precision) if moment.year >= 1000 else None
    return None


def _in_stated_zone(moment: datetime, text: str) -> datetime:
    clock = CLOCK.search(text)
    zone = read_zone(text[clock.end() :]) if clock else None
    return moment.replace(tzinfo=zone) if zone else moment


def time_of_day(text: str) -> timedelta | None:
    if not (found := CLOCK.search(text)):
        return None
    if found["noon"]:
        return timedelta(hours=24 if found["noon"].lower() == "midnight" else 12)
    if found["half"]:
        return timedelta(
            hours=int(found["hour"]) % 12 + 12 * (found["half"] in "pP"), minutes=int(found["minute"] or 0)
        )
    return timedelta(hours=int(found["hours"]), minutes=int(found["minutes"]))


_TIME_WORDS = re.compile(
    rf"(?i)\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this) \w+|\d{{4}}|{_WEEKDAY}"
    rf"|{wordlists.any_of(set(MONTHS) - {'may'})})\b"
)


def may_name_a_time(text: str) -> bool:
    """A quick guess, for ranking."""
    return bool(_TIME_WORDS.search(text))
