"""Bytes to an envelope, or to an error that names the place in the file."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from turnkeep_schemas.envelope import VERSION, Envelope, FactRecord
from turnkeep_schemas.errors import InvalidInput
from turnkeep_services.transfer.envelope.trimming import IN_A_CHANNEL

_IDENTIFIED = (
    "conversations",
    "documents",
    "turns",
    "entities",
    "facts",
    "claims",
    "assignments",
    "fact_verdicts",
    "insights",
    "dead_letters",
)


def parse_envelope(raw: bytes) -> Envelope:
    try:
        data: Any = json.loads(raw)
    except json.JSONDecodeError as error:
        raise InvalidInput.at(f"line {error.lineno}, column {error.colno}", f"not JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InvalidInput.at("body", "not JSON in UTF-8, UTF-16 or UTF-32") from None
    if not isinstance(data, dict) or data.get("format") != "turnkeep":
        raise InvalidInput.at("format", "this is not a Turnkeep export. For chat history, use `turnkeep ingest`")
    if isinstance(version := data.get("version"), int) and version > VERSION:
        raise InvalidInput.at("version", f"a newer Turnkeep wrote this; this one reads up to {VERSION}")
    try:
        envelope = Envelope.model_validate(data)
    except ValidationError as error:
        raise InvalidInput.from_validation(error.errors()[:100]) from None
    for place, problem in _problems(envelope):
        raise InvalidInput.at(place, problem)
    return envelope


def _statuses(fact: FactRecord) -> set[str]:
    """Those that fit the rest of the record. Whether it is in the trash also depends on its turns."""
    if fact.validity in ("ended", "retracted"):
        return {"superseded", "trashed"}
    return {"archived" if fact.archived_at else "disputed" if fact.validity == "disputed" else "current", "trashed"}


def _problems(envelope: Envelope) -> Iterator[tuple[str, str]]:
    for section in _IDENTIFIED:
        first: dict[object, int] = {}
        for at, record in enumerate(getattr(envelope, section)):
            if record.id and first.setdefault(record.id, at) != at:
                yield f"{section}.{at}.id", f"repeats that of {section}.{first[record.id]}"
    for section in IN_A_CHANNEL if envelope.channel else ():
        for at, record in enumerate(getattr(envelope, section)):
            if "channel" not in record.model_fields_set:
                record.channel = envelope.channel
            if record.channel != envelope.channel:
                yield f"{section}.{at}.channel", "is not the file's channel"
    for at, fact in enumerate(envelope.facts):
        if fact.merged_into:
            continue
        if not fact.text.strip():
            yield f"facts.{at}.text", "must not be blank; to take the fact out, delete its record"
        if fact.status not in _statuses(fact):
            yield f"facts.{at}.status", "is derived, and cannot be edited; delete the record, or edit its text"
        if (fact.validity in ("ended", "retracted")) != bool(fact.retired_at):
            yield f"facts.{at}.validity", "is derived, and cannot be edited; delete the record, or edit its text"
    for at, link in enumerate(envelope.fact_links):
        if link.fact_id == link.other_id:
            yield f"fact_links.{at}.other_id", "must be another fact"
    for at, note in enumerate(envelope.notes):
        if (note.kind == "reading") != bool(note.entity_id) or (note.kind == "style") != bool(note.field):
            yield f"notes.{at}", "a reading has an `entity_id`, a style has a `field`, and no other note has either"
    for at, strategy in enumerate(envelope.strategies):
        if not strategy.successes + strategy.failures:
            yield f"strategies.{at}", "needs a success or a failure"
