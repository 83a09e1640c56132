"""All that is held on a user or a channel, as an envelope."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.tables import TableRow
from turnkeep_schemas import ids
from turnkeep_schemas.envelope import SECTIONS, VERSION, Envelope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import date_wording
from turnkeep_services.transfer.envelope import trimming

_RECORDS_AT_ONCE = 500


def checksum(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _turn(row: TableRow) -> TableRow:
    at = date_wording.to_local_time(row["at"], row.pop("utc_offset"))
    return row | {"at": at, "checksum": checksum(row["content"])}


def write_export(runtime: Runtime, name: str, channel: str | None, file: Path) -> None:
    """Write a line for each value, so that two exports diff well. A whole memory is never held at once."""
    heading = Envelope.model_validate({"format": "turnkeep", "version": VERSION, "user": name})
    with runtime.db.snapshot(user=ids.user_id(name)) as tx, file.open("wb") as out:
        tx.run(queries.users.extend_idle_timeout)
        if channel:
            out.write(_read_channel(tx, heading, channel).model_dump_json(indent=2, exclude_none=True).encode() + b"\n")
            return
        out.write(heading.model_dump_json(indent=2, exclude_unset=True).removesuffix("\n}").encode())
        for section in SECTIONS:
            _write_section(out, section, _read_section(tx, heading, section))
        out.write(b"\n}\n")


def _read_section(tx: Transaction, heading: Envelope, section: str) -> Iterator[Any]:
    rows = tx.stream(queries.envelope_export.by_section[section])
    if section == "turns":
        rows = map(_turn, rows)
    while some := list(islice(rows, _RECORDS_AT_ONCE)):
        records = [{field: value for field, value in row.items() if value is not None} for row in some]
        yield from getattr(
            Envelope.model_validate({**heading.model_dump(exclude_unset=True), section: records}), section
        )


def _write_section(out: IO[bytes], section: str, records: Iterable[BaseModel]) -> None:
    out.write(f',\n  "{section}": ['.encode())
    separator, closing = "\n", "]"
    for record in records:
        text = separator + record.model_dump_json(indent=2, exclude_none=True)
        out.write(text.replace("\n", "\n    ").encode())
        separator, closing = ",\n", "\n  ]"
    out.write(closing.encode())


def _read_channel(tx: Transaction, heading: Envelope, channel: str) -> Envelope:
    """The largest sections are narrowed to the channel as they are read."""
    turns = [turn for turn in _read_section(tx, heading, "turns") if turn.channel == channel]
    names = {turn.id for turn in turns}
    claims = [claim for claim in _read_section(tx, heading, "claims") if claim.turn in names]
    sections = {"turns": turns, "claims": claims}
    sections |= {name: list(_read_section(tx, heading, name)) for name in SECTIONS if name not in sections}
    return trimming.to_channel(heading.model_copy(update=sections), channel)
