"""What callers write by hand: the user's values and core context, and their own reading of an entity."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.rows import NoteRow
from turnkeep_schemas import ids
from turnkeep_schemas.steering import Note, NoteKind
from turnkeep_services.core import redaction
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup import entities


def on_the_user(tx: Transaction) -> list[Note]:
    return [
        Note.model_validate(row) for row in tx.rows(queries.notes.of_kinds, kinds=["values", "context"]) if row["text"]
    ]


def list_notes(runtime: Runtime, name: str) -> list[Note]:
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return on_the_user(tx)


def save_note(
    change: Change, kind: str, name: str, text: str | None, entity: UUID | None = None, not_applicable: bool = False
) -> NoteRow:
    change.trail.add("note.set" if text or not_applicable else "note.cleared", entity=entity, kind=kind)
    text = text and redaction.redact_text(change.runtime.settings, text)
    return change.tx.row(
        queries.notes.save, kind=kind, name=name, entity=entity, text=text, not_applicable=not_applicable
    )


def set_note(runtime: Runtime, name: str, kind: NoteKind, text: str | None, origin: Origin) -> NoteRow:
    """None takes it away."""
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        return save_note(change, kind, "", text)


def set_reading(runtime: Runtime, name: str, entity: UUID, text: str | None, origin: Origin) -> NoteRow:
    with changing(runtime, ids.user_id(name), origin) as change:
        key = entities.find_entity(change.tx, entity)["id"]
        change.tx.run(queries.notes.drop_readings, entity=key)
        return save_note(change, "reading", str(key), text, key)
