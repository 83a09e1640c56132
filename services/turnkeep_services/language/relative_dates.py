"""Writes beside each relative date what it meant when it was said."""

import re
from datetime import datetime

from turnkeep_schemas.claims import Tense
from turnkeep_services.language import date_parsing, date_wording

_CLAUSE = re.compile(r"[^.!?;\n]{1,600}")
_HAS_A_YEAR = re.compile(r"\d{4}|\d0'?s")
_IRREGULAR_PAST = (
    "was|were|had|did|went|got|came|saw|met|took|made|bought|left|lost|won|sold|paid|told|said|broke|fell|flew|ran|"
    "ate|found|gave|sent|wrote|spoke|began|drove|spent|slept|caught|heard|brought|became"
)
_LOOKS_BACK = re.compile(rf"(?i)\b(?:{_IRREGULAR_PAST}|[a-z]{{1,20}}[^e\W]ed)\b")
_LOOKS_AHEAD = re.compile(r"(?i)\b(?:will|going to|gonna|due|for|until|to (?=\w+day|next))\b|'ll\b")
_MOST_DATES_IN_A_CLAUSE = 4


def resolve_dates(text: str, said_at: datetime, tense: Tense | None = None) -> str:
    """ "See you next Friday" becomes "See you next Friday (14 March 2025)". Without `tense`, the words decide."""
    return _CLAUSE.sub(lambda clause: _resolve_clause(clause[0], said_at, tense or _guess_tense(clause[0])), text)


def _guess_tense(clause: str) -> Tense:
    return "past" if _LOOKS_BACK.search(clause) and not _LOOKS_AHEAD.search(clause) else "future"


def _resolve_clause(clause: str, said_at: datetime, tense: Tense) -> str:
    unread, additions = clause, {}
    for _ in range(_MOST_DATES_IN_A_CLAUSE):
        if not (when := date_parsing.find(unread, said_at, tense)):
            break
        if not _HAS_A_YEAR.search(clause, when.start, when.end):
            additions[when.end] = f" ({date_wording.write_date(when.moment, when.precision)})"
        unread = unread[: when.start] + "_" * (when.end - when.start) + unread[when.end :]
    for end in sorted(additions, reverse=True):
        clause = clause[:end] + additions[end] + clause[end:]
    return clause
