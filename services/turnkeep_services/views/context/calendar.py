"""Which tasks and appointments the block mentions. Pure."""

from datetime import datetime, timedelta

from turnkeep_services.language import wordlists
from turnkeep_services.recall.question import Question
from turnkeep_services.views.context.lines import Line
from turnkeep_services.views.context.standing import Entry

_ASKS_FOR_THEM = wordlists.pattern("questions", "agenda")
_NEAR = timedelta(days=2)
_AHEAD_WHEN_ASKED = timedelta(days=31)
# A task that nobody has touched for this long after its day is only shown when asked for.
_LONG_OVERDUE = timedelta(days=14)


def choose_entries(entries: list[Entry], now: datetime, question: Question | None) -> list[Line]:
    """What is due or near. If the question asks what is on, also the rest, or what falls in the period it names."""
    is_asked = question is not None and bool(_ASKS_FOR_THEM.search(question.text))
    start, end = now, now + (_AHEAD_WHEN_ASKED if is_asked else _NEAR)
    if question and is_asked and question.end and question.end > now:
        start, end = max(now, question.start or now), question.end
    chosen = [entry for entry in entries if _is_shown(entry, start, end, is_asked)]
    chosen.sort(key=lambda entry: entry.starts or end)
    return [line for entry in chosen for line in (entry.later, entry.line) if line]


def _is_shown(entry: Entry, start: datetime, end: datetime, is_asked: bool) -> bool:
    if entry.starts is None:
        return is_asked
    if entry.is_task:
        return entry.starts < end and (is_asked or entry.starts > start - _LONG_OVERDUE)
    return entry.starts < end and (entry.ends or entry.starts) > start
