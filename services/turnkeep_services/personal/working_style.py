"""How the user likes to work: a fixed set of fields, filled from facts or by hand."""

import re
from collections import Counter
from functools import partial

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.intentions import SaidFactRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.steering import NextQuestion, StyleEdit, StyleField
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import wordlists
from turnkeep_services.personal import agenda, notes

_FIELDS = {
    name: (area, field["question"], re.compile(field["said"], re.IGNORECASE))
    for area, fields in wordlists.load("working_style").items()
    for name, field in fields.items()
}


def _is_a_habit(fact: SaidFactRow) -> bool:
    standing = fact["validity"] != "ended" and not fact["archived"]
    return standing and fact["about_the_user"] and fact["tense"] == "current" and fact["kind"] not in ("task", "goal")


def _fields(tx: Transaction, channel: str) -> list[StyleField]:
    """What was set by hand wins; otherwise the latest fact that answers the question."""
    by_hand = {row["name"]: row for row in tx.rows(queries.notes.of_kinds, kinds=["style"])}
    habits = [fact for fact in reversed(agenda.load_said(tx, channel)) if _is_a_habit(fact)]
    found = []
    for name, (area, question, said) in _FIELDS.items():
        note = by_hand.get(name)
        field = partial(StyleField, name=name, area=area, question=question)
        if note and (note["text"] or note["not_applicable"]):
            found.append(field(status="set" if note["text"] else "not_applicable", value=note["text"], fact=None))
        elif fact := next((fact for fact in habits if said.search(fact["text"])), None):
            found.append(field(status="learned", value=fact["text"], fact=fact["id"]))
        else:
            found.append(field(status="asked" if note and note["asked"] else "unknown", value=None, fact=None))
    return found


def list_fields(runtime: Runtime, name: str, channel: str) -> list[StyleField]:
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return _fields(tx, channel)


def set_field(runtime: Runtime, name: str, field: str, wanted: StyleEdit | None, origin: Origin) -> StyleField:
    """None leaves it to the facts again."""
    if field not in _FIELDS:
        raise NotFound(f"There is no such field. The fields are: {', '.join(_FIELDS)}.")
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        notes.save_note(
            change,
            "style",
            field,
            wanted.value if wanted else None,
            not_applicable=bool(wanted and wanted.not_applicable),
        )
        return next(found for found in _fields(change.tx, GLOBAL_CHANNEL) if found.name == field)


def next_question(runtime: Runtime, name: str, channel: str, origin: Origin) -> NextQuestion:
    """From the area of which least is known. It counts as asked from now on."""
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        fields = _fields(change.tx, channel)
        covered = Counter(field.area for field in fields if field.status != "unknown")
        unknown = [field for field in fields if field.status == "unknown"]
        if not (best := min(unknown, key=lambda field: covered[field.area], default=None)):
            return NextQuestion(field=None, left=0)
        change.tx.run(queries.notes.mark_asked, name=best.name)
        change.trail.add("style.asked", field=best.name)
    return NextQuestion(field=best.model_copy(update={"status": "asked"}), left=len(unknown) - 1)
