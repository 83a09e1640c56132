"""Tells a file's format by its content, and reads it with the reader for that."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path, PurePath
from typing import IO, Any

from turnkeep_schemas.errors import InvalidInput
from turnkeep_services.transfer.chat_history import (
    claude_ai,
    files,
    formats,
    json_values,
    plain_turns,
    slack,
    tables,
    whatsapp,
)
from turnkeep_services.transfer.chat_history.files import File
from turnkeep_services.transfer.chat_history.json_values import Value
from turnkeep_services.transfer.chat_history.records import Record, as_object
from turnkeep_services.transfer.chat_history.times import Spellings

_BEGINNING_CHARS = 2**20
_JSON = re.compile(r'\A\s*(?:{|\[\s*[][{"\d])')
_NOT_CHATS = "files that hold no chats"
_ONLY_LINKS = "it is only a list of links; download the zips that it names, and ingest those"
_MOST_HELD = 1000


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    """For a file in neither UTF-8, UTF-16 nor UTF-32."""
    day_first: bool | None = None


def read(source: Path, options: Options, progress: Callable[[int, int], None] = lambda *_: None) -> Iterator[Record]:
    """`progress` is told the bytes read so far, and the bytes in all."""
    try:
        "a".encode(options.encoding or "utf-8")
    except LookupError:
        raise InvalidInput.at("--encoding", f"there is no text encoding {options.encoding}") from None
    with files.found_in(source) as (found, others):
        yield from [Record("", left_out=_NOT_CHATS)] * others
        slack_names = cache(partial(_load_slack_names, found, options))
        done, total = 0, sum(file.size for file in found)
        for file in found:
            try:
                with _opened(file, options) as (raw, text):
                    for record in _records(file, text, options, slack_names):
                        progress(done + raw.tell(), total)
                        yield replace(record, place=", ".join(filter(None, (file.name, record.place))))
            except InvalidInput as error:
                if not file.name:
                    raise InvalidInput(f"Cannot read {source}: {error}.") from None
                yield Record(file.name, problem=str(error))
            done += file.size


@contextmanager
def _opened(file: File, options: Options) -> Iterator[tuple[IO[bytes], IO[str]]]:
    try:
        with file.open() as raw:
            encoding = options.encoding or json.detect_encoding(raw.read(4))
            raw.seek(0)
            # Bytes that are not UTF-8 are kept as marks, so that only the records that hold them are refused.
            errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
            yield raw, io.TextIOWrapper(raw, encoding, errors)
    except OSError as error:
        raise InvalidInput(error.strerror or type(error).__name__) from None
    except files.ZIP_ERRORS:
        raise InvalidInput("it is damaged or encrypted in the zip") from None


def _peek(text: IO[str]) -> str:
    beginning = text.read(_BEGINNING_CHARS).lstrip("\ufeff")
    text.seek(0)
    return beginning


def _values(text: IO[str]) -> tuple[str, Iterator[Value]]:
    beginning = _peek(text)
    if not beginning.strip() or json_values.is_lines(beginning):
        return "jsonl", json_values.lines(text)
    if _JSON.match(beginning):
        return "json", json_values.items(text)
    if header := tables.find_header(beginning):
        return "csv", tables.rows(text, header)
    return "", iter(())


def _load_slack_names(found: list[File], options: Options) -> dict[str, str]:
    names: dict[str, str] = {}
    for file in found:
        if PurePath(file.name).name == "users.json":
            with _opened(file, options) as (_, text):
                names |= slack.read_names(person.value for person in _values(text)[1])
    return names


def _times_in(file: File, options: Options) -> Iterator[Any]:
    with _opened(file, options) as (_, text):
        for found in _values(text)[1]:
            for message in plain_turns.messages_in(found.value) or [found.value]:
                yield plain_turns.renamed(as_object(message)).get("at")


def _records(
    file: File, text: IO[str], options: Options, slack_names: Callable[[], dict[str, str]]
) -> Iterator[Record]:
    if whatsapp.recognises(_peek(text)):
        yield from whatsapp.read(text, options.day_first)
        return
    # Among other files, a text is a note or a README, whatever its first line looks like.
    format, values = ("", iter(())) if file.name.lower().endswith(".txt") else _values(text)
    held: list[Record] | None = []
    for record, is_misfit in _read_values(file, format, values, options, slack_names):
        # Until something in it can be read, the file may be of a format that we do not know.
        if held is not None and is_misfit:
            held.append(record)
            if len(held) == _MOST_HELD:
                break
        else:
            yield from (*(held or ()), record)
            held = None
    if (held or not format) and not file.name:
        raise InvalidInput(formats.UNKNOWN)
    if held or not format:
        yield Record("", left_out=_NOT_CHATS)


def _read_values(
    file: File, format: str, values: Iterator[Value], options: Options, slack_names: Callable[[], dict[str, str]]
) -> Iterator[tuple[Record, bool]]:
    """Yield each record, with whether it is valid JSON that does not look like a message."""
    reader = plain_turns.Reader(Spellings(options.day_first, partial(_times_in, file, options)), format)
    log: formats.Log | None = None
    for place, value, problem in values:
        fields = as_object(value) if format != "csv" else {}
        if fields.get("format") == "turnkeep":
            raise InvalidInput("it is a Turnkeep export, which `turnkeep import` reads")
        if problem:
            yield Record(place, problem=problem), False
        elif log := log or formats.open_log(fields, PurePath(file.name), slack_names):
            log.add(fields)
        elif read_conversation := formats.find_reader(fields):
            yield from ((record, False) for record in read_conversation(place, fields))
        elif not file.name and fields.keys().isdisjoint(("content", "messages")) and claude_ai.is_manifest(fields):
            raise InvalidInput(_ONLY_LINKS)
        else:
            for record in reader.read(place, value):
                yield (
                    record,
                    bool(record.problem) and (bool(file.name) or (format != "csv" and plain_turns.is_misfit(record))),
                )
    yield from ((record, False) for record in (log.read("transcript") if log else ()))
