"""What the block draws on whatever the message is. It is kept until the user's facts change."""

from datetime import datetime, timedelta
from uuid import UUID

from pydantic import BaseModel

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import date_wording
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.lookup import channels, current_facts, facts
from turnkeep_services.lookup.outranking import find_outranked_in_view
from turnkeep_services.personal import agenda, intentions, notes
from turnkeep_services.views.cache import get_or_compute
from turnkeep_services.views.context import lines
from turnkeep_services.views.context.lines import Line

_MOST_INSTRUCTIONS = 40
_MOST_APPOINTMENTS = 50
_MOST_TASKS = 50
# Tasks that were only said in passing are looked for among this many of the latest facts.
_FACTS_READ_FOR_TASKS = 1000


class Entry(BaseModel):
    """A task or an appointment."""

    line: Line
    later: Line | None = None
    """A fact that probably outdates it."""
    is_task: bool
    starts: datetime | None
    ends: datetime | None


class Standing(BaseModel):
    instructions: list[Line]
    notes: list[Line]
    entries: list[Entry]


def get_standing(runtime: Runtime, user: UUID, channel: str, now: datetime) -> Standing:
    def load() -> Standing:
        with runtime.db.snapshot(**scope(user)) as tx:
            written = [Line(f"- [{note.kind}] {mask_secrets(note.text)}") for note in notes.on_the_user(tx)]
            tasks, other_intentions = _load_tasks(tx, channel)
            appointments = _load_appointments(tx, channel, now, other_intentions)
            return Standing(instructions=_load_instructions(tx, channel), notes=written, entries=tasks + appointments)

    return get_or_compute(runtime, user, (channel, now.date()), runtime.settings.synopsis_seconds, Standing, load)


def _load_in_view(tx: Transaction, keys: list[UUID], channel: str) -> list[WeighedFactRow]:
    found = facts.by_ids(tx, keys)
    beaten = find_outranked_in_view(tx.defaults["user"], channel, list(found.values()))
    return [found[key] for key in keys if key not in beaten]


def _load_instructions(tx: Transaction, channel: str) -> list[Line]:
    keys = tx.column(
        queries.context.instructions, channels=channels.ids_seen_from(tx, channel), limit=_MOST_INSTRUCTIONS
    )
    # Only instructions may stand in this part, so one that is probably outdated is marked, and brings nothing along.
    return [lines.describe_fact(fact) for fact in reversed(_load_in_view(tx, keys, channel))]


def _load_tasks(tx: Transaction, channel: str) -> tuple[list[Entry], set[UUID]]:
    """The unfinished tasks, and the ids of all tasks whatever became of them."""
    said = agenda.load_said(tx, channel, latest=_FACTS_READ_FOR_TASKS)
    tasks = [row for row in intentions.tracked(said, channel) if row["kind"] == "task"]
    unfinished = [row for row in tasks if row["status"] in agenda.UNFINISHED and not row["archived"]][-_MOST_TASKS:]
    entries = []
    for task in unfinished:
        note = f"to do by {date_wording.write_date(task['due_at'], None)}" if task["due_at"] else "to do"
        said_at = date_wording.to_local_time(task["first_said_at"], task["utc_offset"])
        line = Line(lines.write_line(mask_secrets(task["text"]), said_at, task["speaker"], note, "future"), task["id"])
        entries.append(Entry(line=line, is_task=True, starts=task["due_at"], ends=None))
    return entries, {task["id"] for task in tasks}


def _load_appointments(tx: Transaction, channel: str, now: datetime, tasks: set[UUID]) -> list[Entry]:
    keys = tx.column(
        queries.context.appointments,
        channels=channels.ids_seen_from(tx, channel),
        since=now - timedelta(days=8),
        limit=_MOST_APPOINTMENTS,
    )
    appointments = _load_in_view(tx, [key for key in keys if key not in tasks], channel)
    later = {fact["id"]: lines.describe_fact(fact) for fact in current_facts.load_later_facts(tx, appointments)}
    return [
        Entry(
            line=lines.describe_fact(fact),
            later=later.get(fact["maybe_superseded_by"]) if fact["maybe_superseded_by"] else None,
            is_task=False,
            starts=fact["occurred_at"],
            ends=fact["occurred_at"] + date_wording.period_length(fact["precision"]),
        )
        for fact in appointments
    ]
