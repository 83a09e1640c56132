"""Commands that read chat history from files."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from turnkeep.cli.terminal import (
    AsJson,
    errors,
    format_time,
    make_printable,
    out,
    print_json,
    service,
    wait_for_backlog,
)
from turnkeep.transport import Transport, user_path
from turnkeep_schemas.base import MAX_NAME_CHARS
from turnkeep_schemas.errors import Conflict, InvalidInput, NotFound, Overloaded, TooLarge, Unavailable

if TYPE_CHECKING:
    from turnkeep_services.transfer.chat_history.records import Attachment, Record

app = typer.Typer(rich_help_panel="Memory")

Source = Annotated[Path, typer.Argument(help="A file, a folder or a zip, or - for standard input.")]
Project = Annotated[str | None, typer.Option(help="Only chats of projects whose name holds this.")]
Encoding = Annotated[str | None, typer.Option(help="Such as cp1252. UTF-8, UTF-16 and UTF-32 need not be named.")]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2024.")]

_BATCH_TURNS, _BATCH_CHARS = 200, 1_000_000
_OUTAGE_TRIES = 5


def _complain(record: "Record", why: str) -> None:
    errors.print(make_printable(f"{record.place}: {why}"), soft_wrap=True)


def _patiently(send: Callable[[], Any]) -> Any:
    """Waits out a full backlog, and a short outage."""
    outages = 0
    while True:
        try:
            return send()
        except (Overloaded, Unavailable) as error:
            if (outages := outages + isinstance(error, Unavailable)) > _OUTAGE_TRIES:
                raise
            time.sleep(error.retry_after or 1)


class _Publisher:
    def __init__(self, api: Transport, user: str | None, channel: str | None) -> None:
        self._api = api
        self._user = user
        self._defaults = {"channel": channel} if channel else {}
        self._waiting: dict[str, list[Record]] = {}
        self._size: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        self.users: set[str] = set()

    def skip(self, record: "Record", why: str) -> None:
        self.counts["skipped"] += 1
        _complain(record, why)

    def add(self, record: "Record") -> None:
        if record.left_out:
            self._left_out[record.left_out] += 1
        elif record.problem:
            self.skip(record, record.problem)
        elif not (user := self._user or (record.turn and record.turn.user)):
            self.skip(record, "user: Field required; or give --user")
        elif record.attachment:
            self._upload(user, record, record.attachment)
        elif record.turn:
            self.counts["reassigned"] += record.turn.user not in (None, user)
            self.counts["tool traffic"] += not record.turn.content
            self._waiting.setdefault(user, []).append(record)
            self._size.update(turns=1, chars=len(record.turn.model_dump_json()))
            if self._size["turns"] >= _BATCH_TURNS or self._size["chars"] >= _BATCH_CHARS:
                self.flush()

    def _upload(self, user: str, record: "Record", attachment: "Attachment") -> None:
        name = attachment.name.encode(errors="replace").decode()
        # Whoever says "I" in it need not be the user.
        described = {"name": name[:MAX_NAME_CHARS], "speaker": f"The author of {name}"[:MAX_NAME_CHARS]}
        query = {**described, "at": attachment.at, "unless_erased": True, **self._defaults}
        try:
            text = attachment.text.encode(errors="replace")
            _patiently(partial(self._api.call, "POST", user_path(user, "/documents"), text, **query))
        except (InvalidInput, TooLarge, Conflict) as error:
            self.skip(record, f"an attachment: {error}")
        else:
            self.counts["attachments"] += 1
            self.users.add(user)

    def report(self) -> None:
        counts = self.counts
        out.print(f"{counts['accepted']} accepted, {counts['duplicates']} duplicates, {counts['skipped']} skipped.")
        notes = {
            "Of those, with only tool calls or results": counts["tool traffic"],
            "Named another user, and went to the one in --user": counts["reassigned"],
            "Attachments kept as documents": counts["attachments"],
            **{f"Left out, {why}": count for why, count in self._left_out.items()},
        }
        for note, count in notes.items():
            if count:
                out.print(f"{note}: {count}.")

    def flush(self) -> None:
        for user, records in self._waiting.items():
            self._send(user, records)
        self.users.update(self._waiting)
        self._waiting.clear()
        self._size.clear()

    def _send(self, user: str, records: "list[Record]") -> None:
        while records:
            turns = [
                self._defaults | r.turn.model_dump(exclude={"user"}, exclude_defaults=True) for r in records if r.turn
            ]
            try:
                reply = _patiently(partial(self._api.call, "POST", user_path(user, "/turns"), {"turns": turns}))
            except (Conflict, InvalidInput) as error:
                # The batch is refused whole; send it again without the turns that the reply names.
                refused = {
                    int(f.split(".")[1]): f"{f.split('.', 2)[-1]}: {why}"
                    for f, why in error.fields
                    if f.startswith("turns.")
                }
                if not refused:
                    raise
                for index, why in refused.items():
                    self.skip(records[index], why)
                records = [record for index, record in enumerate(records) if index not in refused]
            else:
                self.counts.update(accepted=reply["accepted"], duplicates=reply["duplicates"])
                self._left_out["turns of conversations with memory off"] += reply["skipped"]
                return


def _records(path: Path, encoding: str | None, day_first: bool | None, label: str) -> "Iterator[Record]":
    from turnkeep_services.transfer.chat_history import reading

    columns = (TextColumn(label), BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True) as progress:
        task = progress.add_task(label, total=None)
        options = reading.Options(encoding, day_first)
        yield from reading.read(path, options, lambda done, total: progress.update(task, completed=done, total=total))


@app.command("ingest")
def ingest_history(
    path: Source,
    user: Annotated[
        str | None, typer.Option("--user", "-u", help="Whose memory. Default: each turn's own `user`.")
    ] = None,
    channel: Annotated[str | None, typer.Option(help="For turns that name no channel.")] = None,
    chat: Annotated[list[str] | None, typer.Option(help="Only this chat, by id; can be repeated.")] = None,
    project: Project = None,
    encoding: Encoding = None,
    day_first: DayFirst = None,
    wait: Annotated[bool, typer.Option("--wait", help="Return once the turns are consolidated.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if anything was skipped.")] = False,
) -> None:
    """Publish chat history. Bad records are reported and the rest is kept; a second run adds nothing."""
    from turnkeep_services.transfer.chat_history.chats import selected

    api = service()
    api.call("GET", user_path(user, "/backlog" if user else "/caller"))
    publisher = _Publisher(api, user, channel)
    try:
        for record in selected(_records(path, encoding, day_first, "Publishing"), chat or [], project):
            publisher.add(record)
    except NotFound:
        publisher.flush()
        raise
    publisher.flush()
    if wait:
        wait_for_backlog(api, sorted(publisher.users), "pending", "Consolidating")
    publisher.report()
    raise typer.Exit(1 if strict and publisher.counts["skipped"] else 0)


@app.command("chats")
def show_chats(
    path: Source,
    chat: Annotated[str | None, typer.Argument(help="The id of a chat to show, or its first characters.")] = None,
    project: Project = None,
    encoding: Encoding = None,
    day_first: DayFirst = None,
    as_json: AsJson = False,
) -> None:
    """List the chats in a source, or show one. Needs no running system, and stores nothing."""
    from turnkeep_services.transfer.chat_history import chats as found

    records = found.selected(_reporting(_records(path, encoding, day_first, "Reading")), [], project)
    if chat:
        turns = found.turns_of(records, chat)
        if as_json:
            print_json([turn.model_dump(mode="json", exclude_defaults=True) for turn in turns])
        for turn in [] if as_json else turns:
            out.print(make_printable(f"{turn.speaker or turn.role}  {format_time(str(turn.at or ''))}"), style="bold")
            out.print(make_printable(turn.content), end="\n\n", soft_wrap=True)
        return
    outlines = [outline.model_dump(mode="json") for outline in found.outlines(records)]
    if as_json:
        print_json(outlines)
    else:
        for one in outlines:
            heading = (one["id"], format_time(one["at"])[:10], f"{one['messages']} messages", one["project"])
            out.print(make_printable("  ".join(filter(None, heading))), style="bold", soft_wrap=True)
            out.print(make_printable(f"  {': '.join(filter(None, (one['title'], one['preview'])))}"), soft_wrap=True)


def _reporting(records: "Iterator[Record]") -> "Iterator[Record]":
    for record in records:
        if record.problem:
            _complain(record, record.problem)
        yield record
