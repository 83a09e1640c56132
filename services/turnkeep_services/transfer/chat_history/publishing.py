"""Publishes the records of a source in batches, and counts what became of them. The caller gives the means to send."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TypeVar

from turnkeep_schemas.base import MAX_NAME_CHARS
from turnkeep_schemas.errors import Conflict, InvalidInput, NotFound, Overloaded, TooLarge, TurnkeepError, Unavailable
from turnkeep_schemas.facts import NewFact
from turnkeep_schemas.turns import Accepted, Turn
from turnkeep_services.transfer.chat_history.records import Attachment, Fields, Record

Reply = TypeVar("Reply")

BATCH_TURNS = 200
BATCH_CHARS = 1_000_000
OUTAGE_RETRIES = 5


@dataclass(frozen=True)
class Upload:
    """An attachment, as the document that it becomes."""

    content: bytes
    name: str
    speaker: str
    at: datetime | None
    channel: str | None
    unless_erased: bool = True
    """A second run must not bring back what was erased after the first."""


@dataclass(frozen=True)
class Destination:
    """Where records go. Those that send take a user's name, and raise Turnkeep's errors."""

    send_turns: Callable[[str, list[Fields]], Accepted]
    send_document: Callable[[str, Upload], object]
    send_fact: Callable[[str, Fields], Accepted]
    report_skipped: Callable[[Record, str], None]
    """Is told of each record that is skipped, with the reason."""


@dataclass
class Tally:
    """What became of the records."""

    accepted: int = 0
    duplicates: int = 0
    skipped: int = 0
    only_tools: int = 0
    """Turns with tool calls or results, and no text."""
    reassigned: int = 0
    """Turns that named another user than the one they went to."""
    attachments: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    """What was left out on purpose, by reason."""
    users: set[str] = field(default_factory=set)
    """Those to whom something was sent."""


def publish_records(
    records: Iterable[Record], destination: Destination, user: str | None, channel: str | None
) -> Tally:
    """Send the good records and skip the bad ones.

    `user` takes the place of each turn's own. `channel` is for the turns that name none.
    """
    publisher = _Publisher(destination, user, channel or None)
    try:
        for record in records:
            publisher.add_record(record)
    except NotFound:
        # That a chosen chat is missing shows only at the end of the source. The other chats are still published.
        publisher.send_waiting()
        raise
    publisher.send_waiting()
    return publisher.tally


class _Publisher:
    def __init__(self, destination: Destination, user: str | None, channel: str | None) -> None:
        self._destination = destination
        self._user = user
        self._channel = channel
        self._waiting: dict[str, list[Record]] = {}
        self._waiting_turns = 0
        self._waiting_chars = 0
        self.tally = Tally()

    def add_record(self, record: Record) -> None:
        user = self._user or (record.turn and record.turn.user)
        if record.left_out:
            self.tally.left_out[record.left_out] += 1
        elif record.problem:
            self._skip_record(record, record.problem)
        elif not user:
            self._skip_record(record, "user: Field required; or give --user")
        elif record.attachment:
            self._upload_attachment(user, record, record.attachment)
        elif record.fact and record.turn:
            self._send_fact(user, record, record.fact)
            self.tally.reassigned += record.turn.user not in (None, user)
        elif record.turn:
            self._queue_turn(user, record, record.turn)

    def send_waiting(self) -> None:
        for user, records in self._waiting.items():
            self._send_batch(user, records)
        self.tally.users.update(self._waiting)
        self._waiting.clear()
        self._waiting_turns = 0
        self._waiting_chars = 0

    def _skip_record(self, record: Record, why: str) -> None:
        self.tally.skipped += 1
        self._destination.report_skipped(record, why)

    def _queue_turn(self, user: str, record: Record, turn: Turn) -> None:
        if turn.user not in (None, user):
            self.tally.reassigned += 1
        if not turn.content:
            self.tally.only_tools += 1
        self._waiting.setdefault(user, []).append(record)
        self._waiting_turns += 1
        self._waiting_chars += len(turn.model_dump_json())
        if self._waiting_turns >= BATCH_TURNS or self._waiting_chars >= BATCH_CHARS:
            self.send_waiting()

    def _upload_attachment(self, user: str, record: Record, attachment: Attachment) -> None:
        upload = _make_upload(attachment, self._channel)
        try:
            _send_patiently(partial(self._destination.send_document, user, upload))
        except (InvalidInput, TooLarge, Conflict) as error:
            self._skip_record(record, f"an attachment: {error}")
        else:
            self.tally.attachments += 1
            self.tally.users.add(user)

    def _send_fact(self, user: str, record: Record, fact: NewFact) -> None:
        fields = fact.model_dump(exclude_defaults=True) | ({"channel": self._channel} if self._channel else {})
        try:
            reply = _send_patiently(partial(self._destination.send_fact, user, fields))
        except (InvalidInput, Conflict) as error:
            self._skip_record(record, str(error))
        else:
            self._count_reply(reply)
            self.tally.users.add(user)

    def _count_reply(self, reply: Accepted) -> None:
        self.tally.accepted += reply.accepted
        self.tally.duplicates += reply.duplicates
        self.tally.left_out["turns of conversations with memory off"] += reply.skipped

    def _send_batch(self, user: str, records: list[Record]) -> None:
        """Send one user's turns. A batch is refused whole, so it goes again without the turns that the error names."""
        while records:
            turns = [_dump_turn(record.turn, self._channel) for record in records if record.turn]
            try:
                reply = _send_patiently(partial(self._destination.send_turns, user, turns))
            except (Conflict, InvalidInput) as error:
                refused = _find_refused_turns(error)
                if not refused:
                    raise
                for index, why in refused.items():
                    self._skip_record(records[index], why)
                records = [record for index, record in enumerate(records) if index not in refused]
            else:
                self._count_reply(reply)
                return


def _dump_turn(turn: Turn, channel: str | None) -> Fields:
    fields = turn.model_dump(exclude={"user"}, exclude_defaults=True)
    if channel:
        fields.setdefault("channel", channel)
    return fields


def _make_upload(attachment: Attachment, channel: str | None) -> Upload:
    name = attachment.name.encode(errors="replace").decode()
    return Upload(
        content=attachment.text.encode(errors="replace"),
        name=name[:MAX_NAME_CHARS],
        # Whoever says "I" in it need not be the user.
        speaker=f"The author of {name}"[:MAX_NAME_CHARS],
        at=attachment.at,
        channel=channel,
    )


def _find_refused_turns(error: TurnkeepError) -> dict[int, str]:
    """Return the reason for each turn that the error names, by its place in the batch: `turns.3.id` names turn 3."""
    refused = {}
    for path, message in error.fields:
        if path.startswith("turns."):
            parts = path.split(".", 2)
            refused[int(parts[1])] = f"{parts[-1]}: {message}"
    return refused


def _send_patiently(send: Callable[[], Reply]) -> Reply:
    """Send, and wait out a full backlog for as long as it takes, but an outage only briefly."""
    outages = 0
    while True:
        try:
            return send()
        except (Overloaded, Unavailable) as error:
            if isinstance(error, Unavailable):
                outages += 1
            if outages > OUTAGE_RETRIES:
                raise
            time.sleep(error.retry_after or 1)
