"""One remembered thing as a line of the block. Pure."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_schemas.claims import Tense
from turnkeep_schemas.recall import RecallItem
from turnkeep_services.language import date_wording
from turnkeep_services.language.relative_dates import resolve_dates
from turnkeep_services.language.secrets import mask_secrets

_MOST_CHARS = 1200


@dataclass(frozen=True)
class Line:
    text: str
    fact: UUID | None = None
    said_at: datetime | None = None
    follows: UUID | None = None
    """A fact that probably outdates this line, which must not be shown without it."""


def write_line(
    text: str, said_at: datetime | None, speaker: str | None = None, note: str = "", tense: Tense | None = None
) -> str:
    """Such as "- [3 May 2025, may be outdated] Ana: The move is next Friday (9 May 2025)."."""
    if len(text) > _MOST_CHARS:
        text = f"{text[:_MOST_CHARS]}…"
    notes = [note]
    if said_at:
        text = resolve_dates(text, said_at, tense)
        notes.insert(0, date_wording.write_date(said_at, None))
    heading = f"[{', '.join(filter(None, notes))}] " if any(notes) else ""
    voice = f"{speaker}: " if speaker else ""
    return f"- {heading}{voice}{text}"


def describe_item(item: RecallItem) -> Line:
    is_fact = item.kind == "fact"
    note = _describe_status(item.status, item.ended_at, bool(item.maybe_superseded_by), is_fact)
    if item.document:
        note = ", ".join(filter(None, (f"from {item.document.name}", note)))
    elif item.kind not in ("fact", "turn"):
        note = f"on {item.subject}" if item.kind == "entity" else item.kind
    if item.user:
        note = ", ".join(filter(None, (f"memory of {item.user}", note)))
    # A document's words were not spoken on the day that it was uploaded.
    said_at = None if item.document else item.said_at
    return Line(
        text=write_line(item.text, said_at, item.speaker, note, item.tense),
        fact=UUID(item.id) if is_fact else None,
        said_at=said_at,
        follows=UUID(item.maybe_superseded_by) if item.maybe_superseded_by else None,
    )


def describe_fact(fact: WeighedFactRow) -> Line:
    note = _describe_status(fact["status"], fact["ended_at"], bool(fact["maybe_superseded_by"]), is_fact=True)
    said_at = date_wording.to_local_time(fact["said_at"], fact["utc_offset"])
    return Line(
        write_line(mask_secrets(fact["text"]), said_at, fact["speaker"], note, fact["tense"]), fact["id"], said_at
    )


def _describe_status(status: str | None, ended_at: datetime | None, is_doubted: bool, is_fact: bool) -> str:
    if status == "superseded" and not is_fact:
        return "partly outdated"
    if status == "superseded":
        return f"no longer true since {date_wording.write_date(ended_at, None)}" if ended_at else "no longer true"
    if status == "disputed":
        return "disputed"
    return "may be outdated" if is_doubted else ""
