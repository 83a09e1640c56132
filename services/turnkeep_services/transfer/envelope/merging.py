"""Where a file meets what is stored: what it may not bring back, and what it may not overwrite."""

import base64
from collections.abc import Callable
from typing import Any
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.envelope_import import PresentTurnRow
from turnkeep_schemas import ids
from turnkeep_schemas.documents import conversation_of
from turnkeep_schemas.envelope import Envelope, TurnRecord
from turnkeep_schemas.errors import Conflict
from turnkeep_schemas.turns import ToolUse
from turnkeep_services.core.change import Change
from turnkeep_services.forgetting import wording
from turnkeep_services.forgetting.blanking import BLANK
from turnkeep_services.intake import identity
from turnkeep_services.transfer.envelope.exporting import checksum


def refuse_namesakes(change: Change, envelope: Envelope, stored: dict[UUID, PresentTurnRow], replacing: bool) -> None:
    """Another user's or channel's turn that only shares an id with one here must not take its place."""
    for place, turn in enumerate(envelope.turns):
        old = stored.get(ids.turn_id(change.user, turn.id))
        if not old or old["blanked"] or old["content"] == turn.content or turn.checksum == checksum(old["content"]):
            continue
        elsewhere = old["channel_id"] != ids.channel_id(change.user, turn.channel)
        if (elsewhere and envelope.channel) if replacing else (elsewhere or envelope.user != change.user_name):
            raise Conflict.at(
                f"turns.{place}.id", "another turn is stored under this id; give it a new one in the file"
            )


def leave_out_the_past(change: Change, envelope: Envelope, stored: dict[UUID, PresentTurnRow]) -> None:
    """A merge undoes no erasure, and no edit of a document."""
    user, buried = change.user, set(change.tx.column(queries.envelope_import.tombstoned))
    edited = {conversation_of(document) for document, (newer, _) in _versions(change, envelope).items() if not newer}
    turns = []
    for turn in envelope.turns:
        old = stored.get(key := ids.turn_id(user, turn.id))
        if old:
            was_replaced = identity.fingerprint(key, turn.content) in buried
            past = (old["blanked"] or was_replaced) and old["content"] != turn.content
        else:
            past = key in buried or turn.conversation in edited
        turns += [] if past else [_without_erased_labels(turn, key, buried)]
    gone = {turn.conversation for turn in envelope.turns} - {turn.conversation for turn in turns}
    gone |= {c for d in envelope.documents if ids.conversation_id(user, c := conversation_of(d.id)) in buried}
    envelope.turns = [turn for turn in turns if turn.conversation not in gone]
    envelope.conversations = [record for record in envelope.conversations if record.id not in gone]
    envelope.documents = [record for record in envelope.documents if conversation_of(record.id) not in gone]
    _without_erased_words(envelope, lambda text: identity.digest_words(user, text) in buried)
    envelope.dead_letters = [
        letter
        for letter in envelope.dead_letters
        if identity.digest_bytes(base64.b64decode(letter.raw_base64 or "")) not in buried
    ]


def _without_erased_labels(turn: TurnRecord, key: UUID, buried: set[UUID]) -> TurnRecord:
    labels: list[Any] = [turn.metadata, [tool.model_dump(exclude_none=True) for tool in turn.tools]]
    if not buried or not (erased := [t for t in wording.strings(labels) if identity.digest_words(key, t) in buried]):
        return turn
    metadata, tools = wording.without(wording.Phrases(erased), labels)
    return turn.model_copy(update={"metadata": metadata, "tools": [ToolUse(**tool) for tool in tools]})


def _without_erased_words(envelope: Envelope, is_erased: Callable[[str], bool]) -> None:
    for section in ("notes", "insights", "summaries", "summary_revisions"):
        setattr(envelope, section, [r for r in getattr(envelope, section) if not is_erased(r.text or "")])
    for document in envelope.documents:
        if is_erased(" ".join(filter(None, (document.name, document.speaker)))):
            document.name, document.speaker = BLANK, None


def outdated_sections(change: Change, envelope: Envelope) -> dict[UUID, set[UUID]]:
    """For each document of which the file has a newer version, the sections here that it lacks."""
    in_file = {ids.turn_id(change.user, turn.id) for turn in envelope.turns}
    return {key: sections - in_file for key, (newer, sections) in _versions(change, envelope).items() if newer}


def _versions(change: Change, envelope: Envelope) -> dict[UUID, tuple[bool, set[UUID]]]:
    """For each document that is here in another version: whether the file's is newer, and the sections here."""
    stored = {row["conversation_id"]: row for row in change.tx.rows(queries.envelope_import.documents)}
    return {
        document.id: (document.updated_at > old["updated_at"], set(old["sections"]))
        for document in envelope.documents
        if (old := stored.get(ids.conversation_id(change.user, conversation_of(document.id))))
        if document.updated_at != old["updated_at"]
    }
