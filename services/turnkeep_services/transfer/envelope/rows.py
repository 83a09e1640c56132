"""An envelope's records as one user's table rows."""

import base64
from collections.abc import Iterable
from datetime import UTC, timedelta
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.envelope_import import PresentTurnRow
from turnkeep_infra.postgres.tables import TableRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.claims import Claim
from turnkeep_schemas.documents import conversation_of
from turnkeep_schemas.envelope import ChannelRecord, ConversationRecord, Envelope, TurnRecord
from turnkeep_services.core.change import Change
from turnkeep_services.intake import identity, parsing
from turnkeep_services.memory.resolution.resolve import assignment_id
from turnkeep_services.transfer.envelope.trimming import IN_A_CHANNEL

_WITH_FREE_IDS = ("facts", "entities", "claims", "fact_verdicts", "insights", "dead_letters")


class Rows:
    """Ids that are derived from names are derived again for this user. The rest are kept, unless another has them."""

    def __init__(self, change: Change, envelope: Envelope) -> None:
        self._change, self.envelope = change, envelope
        self._user, self._now = change.user, change.tx.now
        self._version = {"version": change.tx.defaults["version"]}
        own = {
            record.id: ids.derive("imported", self._user, record.id)
            for section in _WITH_FREE_IDS
            for record in getattr(envelope, section)
        }
        owners = {
            row["id"]: row["user_id"]
            for row in change.tx.rows(queries.envelope_import.owners, ids=[*own, *own.values()])
        }
        self._ids = {key: new for key, new in own.items() if new in owners or owners.get(key, self._user) != self._user}
        self._ids |= {record.id: assignment_id(self._user, record.reference) for record in envelope.assignments}

    def id(self, key: UUID) -> UUID:
        return self._ids.get(key, key)

    def turn(self, name: str) -> UUID:
        return ids.turn_id(self._user, name)

    def _row(self, record: BaseModel, *without: str) -> TableRow:
        def mapped(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(mapped, value))
            return self.id(value) if isinstance(value, UUID) else value

        row = {name: mapped(value) for name, value in record if name not in without}
        for name, derive in (("channel", ids.channel_id), ("conversation", ids.conversation_id)):
            if name in row:
                row[f"{name}_id"] = derive(self._user, row.pop(name))
        return row

    def plain(self, section: str) -> list[TableRow]:
        return [self._row(record) for record in getattr(self.envelope, section)]

    def channels(self, implied: bool) -> list[TableRow]:
        """Those that the file lists, or those that its records name."""
        records = self.envelope.channels
        if implied:
            names = {r.channel for section in (*IN_A_CHANNEL, "claims") for r in getattr(self.envelope, section)}
            records = [ChannelRecord(name=name) for name in sorted({GLOBAL_CHANNEL, *names})]
        return [dict(record) | {"id": ids.channel_id(self._user, record.name)} for record in records]

    def conversations(self, implied: bool) -> list[TableRow]:
        records = self.envelope.conversations
        if implied:
            names = {t.conversation for t in self.envelope.turns} | {
                conversation_of(d.id) for d in self.envelope.documents
            }
            records = [ConversationRecord(id=name) for name in sorted(names)]
        return [
            dict(r)
            | {"id": ids.conversation_id(self._user, r.id), "name": r.id, "created_at": r.created_at or self._now}
            for r in records
        ]

    def documents(self) -> list[TableRow]:
        return [
            self._row(record)
            | {
                "id": record.id,
                "conversation_id": ids.conversation_id(self._user, conversation_of(record.id)),
                "incoming": list(map(self.turn, record.incoming)),
            }
            for record in self.envelope.documents
        ]

    def turns(
        self, records: Iterable[TurnRecord], stored: dict[UUID, PresentTurnRow], vouched: set[str]
    ) -> list[TableRow]:
        rows = []
        for record in records:
            old = stored.get(key := self.turn(record.id))
            blanked = bool(record.fingerprint) and record.id in vouched
            at = record.at or self._now
            offset = int((at.utcoffset() or timedelta()).total_seconds())
            if old and not record.at:
                at, offset = old["at"], old["utc_offset"]
            rows.append(
                self._row(record, "stage", "checksum")
                | {
                    "at": at.astimezone(UTC),
                    "utc_offset": offset,
                    "id": key,
                    "name": record.id,
                    "tools": [tool.model_dump(exclude_none=True) for tool in record.tools],
                    "blanked": blanked,
                    "fingerprint": record.fingerprint if blanked else identity.fingerprint(key, record.content),
                    "writer": record.writer or self._change.origin.writer,
                    "accepted_at": record.accepted_at or self._now,
                }
            )
        return rows

    def entities(self) -> list[TableRow]:
        assigned = {a.id for a in self.envelope.assignments}
        first = {a.entity_id: a.id for a in reversed(self.envelope.assignments)}
        return [
            self._row(record)
            | self._version
            | {
                "base_type": self._change.vocabulary.base_type(record.type),
                "anchor_id": self.id(record.anchor_id if record.anchor_id in assigned else first[record.id]),
            }
            for record in self.envelope.entities
        ]

    def facts(self) -> list[TableRow]:
        """What follows from the claims is filled in for now, and then derived."""
        claimed = {claim.id for claim in self.envelope.claims}
        first = {claim.fact_id: claim.id for claim in reversed(self.envelope.claims)}
        rows = []
        for record in self.envelope.facts:
            row = self._row(record, "text", "subject", "status", "sources") | self._version
            if record.id in first and record.anchor_id not in claimed:
                row["anchor_id"] = self.id(first[record.id])
            row |= {
                name: row[name] or self._now
                for name in ("occurred_at", "valid_from", "used_at", "learned_at", "known_from")
            }
            row |= {"claim_id": row["anchor_id"] or row["id"], "subject_id": row["subject_id"] or row["id"]}
            row |= {"entity_ids": [], "claim_ids": [], "importance": 0, "confidence": 0, "lasting": False}
            labels = record.labels.model_dump(mode="json", exclude_none=True)
            rows.append(row | {"hidden": record.status == "trashed", "labels": labels})
        return rows

    def claims(self) -> dict[UUID, tuple[UUID, Claim]]:
        return {
            self.id(record.id): (
                self.turn(record.turn),
                record.claim.model_copy(update={"borrows": tuple(sorted(map(self.turn, record.borrows)))}),
            )
            for record in self.envelope.claims
        }

    def placings(self) -> list[TableRow]:
        """Each claim's fact and channel."""
        return [self._row(record, "turn", "borrows", "claim") for record in self.envelope.claims]

    def insights(self) -> list[TableRow]:
        return [row | self._version for row in self.plain("insights")]

    def strategies(self) -> list[TableRow]:
        return [
            self._row(record, "task", "turns")
            | self._version
            | {
                "id": ids.derive("strategy", self.turn(record.task), record.tools),
                "task_id": self.turn(record.task),
                "turn_ids": list(map(self.turn, record.turns)),
            }
            for record in self.envelope.strategies
        ]

    def notes(self) -> list[TableRow]:
        rows = [self._row(record) for record in self.envelope.notes]
        return [{"name": str(row.pop("field") or row["entity_id"] or "")} | row for row in rows]

    def concept_members(self) -> list[TableRow]:
        rows = [self._row(r, "turn") | {"turn_id": r.turn and self.turn(r.turn)} for r in self.envelope.concept_members]
        return [row | {"item_id": row["fact_id"] or row["turn_id"]} for row in rows]

    def dead_letters(self) -> list[TableRow]:
        rows = []
        for record in self.envelope.dead_letters:
            raw = base64.b64decode(record.raw_base64 or "")
            turn = record.turn or parsing.guess_field(raw, "id")
            parts = {
                "turn_id": turn and self.turn(turn),
                "raw": f"\\x{raw.hex()}" if record.stage == "intake" else None,
            }
            rows.append(self._row(record, "turn", "raw_base64") | parts)
        return rows
