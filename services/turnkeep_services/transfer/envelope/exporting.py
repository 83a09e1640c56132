"""All that is held on a user or a channel, as an envelope."""

import hashlib

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.tables import TableRow
from turnkeep_schemas import ids
from turnkeep_schemas.envelope import SECTIONS, VERSION, Envelope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import date_wording
from turnkeep_services.transfer.envelope import trimming


def checksum(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _turn(row: TableRow) -> TableRow:
    at = date_wording.to_local_time(row["at"], row.pop("utc_offset"))
    return row | {"at": at, "checksum": checksum(row["content"])}


def export_memory(runtime: Runtime, name: str, channel: str | None = None) -> Envelope:
    with runtime.db.snapshot(user=ids.user_id(name)) as tx:
        found = {section: tx.rows(queries.envelope_export.by_section[section]) for section in SECTIONS}
    found["turns"] = list(map(_turn, found["turns"]))
    sections = {
        section: [{field: value for field, value in row.items() if value is not None} for row in rows]
        for section, rows in found.items()
    }
    envelope = Envelope.model_validate({"format": "turnkeep", "version": VERSION, "user": name, **sections})
    return trimming.to_channel(envelope, channel) if channel else envelope


def as_json(envelope: Envelope) -> str:
    """A line for each value, so that two exports diff well."""
    return envelope.model_dump_json(indent=2, exclude_none=True) + "\n"
