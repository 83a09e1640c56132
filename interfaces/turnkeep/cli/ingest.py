"""Commands that read chat history from files."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from turnkeep.cli.terminal import (
    NOT_UTF8,
    AsJson,
    choose_channel,
    errors,
    format_date,
    format_time,
    make_printable,
    open_client,
    out,
    print_json,
    wait_for_backlog,
)
from turnkeep_schemas.errors import InvalidInput

if TYPE_CHECKING:
    from turnkeep import Client
    from turnkeep_services.transfer.chat_history.publishing import Tally, Upload
    from turnkeep_services.transfer.chat_history.records import Record

app = typer.Typer(rich_help_panel="Memory")

Source = Annotated[Path, typer.Argument(help="A file, a folder or a zip, or - for standard input.")]
Project = Annotated[str | None, typer.Option(help="Only chats of projects whose name holds this.")]
Encoding = Annotated[str | None, typer.Option(help="Such as cp1252. UTF-8, UTF-16 and UTF-32 need not be named.")]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2024.")]


def _complain(record: "Record", why: str) -> None:
    errors.print(make_printable(f"{record.place}: {why}"), soft_wrap=True)


def _send_document(client: "Client", user: str, upload: "Upload") -> None:
    client.upload_document(
        user,
        upload.content,
        name=upload.name,
        channel=choose_channel(upload.channel),
        speaker=upload.speaker,
        at=upload.at,
        unless_erased=upload.unless_erased,
    )


def _print_tally(tally: "Tally") -> None:
    out.print(f"{tally.accepted} accepted, {tally.duplicates} duplicates, {tally.skipped} skipped.")
    notes = {
        "Of those, with only tool calls or results": tally.only_tools,
        "Named another user, and went to the one in --user": tally.reassigned,
        "Attachments kept as documents": tally.attachments,
        **{f"Left out, {why}": count for why, count in tally.left_out.items()},
    }
    for note, count in notes.items():
        if count:
            out.print(f"{note}: {count}.")


def _require_utf8(option: str) -> None:
    """Refuse bytes that the terminal could not decode, which `publish` would spell out as part of a name."""
    try:
        option.encode()
    except UnicodeEncodeError:
        raise InvalidInput(NOT_UTF8) from None


def _records(path: Path, encoding: str | None, day_first: bool | None, label: str) -> "Iterator[Record]":
    from turnkeep_services.transfer.chat_history import reading

    columns = (TextColumn(label), BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True) as progress:
        task = progress.add_task(label, total=None)
        options = reading.Options(encoding, day_first)
        yield from reading.read(path, options, lambda done, total: progress.update(task, completed=done, total=total))


def _read_each(
    paths: list[Path], encoding: str | None, day_first: bool | None, unread: list[Path]
) -> "Iterator[Record]":
    """Of several sources, one that cannot be read is reported and added to `unread`, and the others still count."""
    if len(paths) == 1:
        yield from _records(paths[0], encoding, day_first, "Publishing")
        return
    for number, path in enumerate(paths, 1):
        try:
            for record in _records(path, encoding, day_first, f"Publishing {number} of {len(paths)}"):
                yield replace(record, place=f"{path}, {record.place}")
        except InvalidInput as error:
            errors.print(make_printable(f"turnkeep: {error}"), soft_wrap=True)
            unread.append(path)


@app.command("ingest")
def ingest_history(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zips, or - for standard input.")],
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
    """Publish chats or another system's memories. Bad records are reported, and a second run adds nothing."""
    from turnkeep_services.transfer.chat_history.chats import selected
    from turnkeep_services.transfer.chat_history.publishing import Destination, publish_records

    client = open_client()
    # A service that is away, or a wrong key, shows before a long source is read.
    if user is None:
        client.get_caller()
    else:
        client.get_backlog(user)
    _require_utf8(channel or "")
    unread: list[Path] = []
    records = selected(_read_each(paths, encoding, day_first, unread), chat or [], project)
    destination = Destination(
        send_turns=client.publish,
        send_document=partial(_send_document, client),
        send_fact=lambda user, fields: client.remember(user, **fields),
        report_skipped=_complain,
    )
    tally = publish_records(records, destination, user, channel)
    if wait:
        wait_for_backlog(client, sorted(tally.users), "pending", "Consolidating")
    _print_tally(tally)
    raise typer.Exit(1 if unread or (strict and tally.skipped) else 0)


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
            out.print(make_printable(f"{turn.speaker or turn.role}  {format_time(turn.at)}"), style="bold")
            out.print(make_printable(turn.content), end="\n\n", soft_wrap=True)
        return
    outlines = found.outlines(records)
    if as_json:
        print_json([outline.model_dump(mode="json") for outline in outlines])
    else:
        for one in outlines:
            heading = (one.id, format_date(one.at), f"{one.messages} messages", one.project)
            out.print(make_printable("  ".join(filter(None, heading))), style="bold", soft_wrap=True)
            out.print(make_printable(f"  {': '.join(filter(None, (one.title, one.preview)))}"), soft_wrap=True)


def _reporting(records: "Iterator[Record]") -> "Iterator[Record]":
    for record in records:
        if record.problem:
            _complain(record, record.problem)
        yield record
