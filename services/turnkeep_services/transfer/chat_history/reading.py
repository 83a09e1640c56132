"""Tells a file's format by its content, and reads it with the reader for that."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from turnkeep_schemas.errors import InvalidInput
from turnkeep_services.transfer.chat_history import (
    chatgpt,
    claude_ai,
    claude_code,
    files,
    json_values,
    plain_turns,
    tables,
)
from turnkeep_services.transfer.chat_history.files import File
from turnkeep_services.transfer.chat_history.json_values import Value
from turnkeep_services.transfer.chat_history.records import Record, as_object
from turnkeep_services.transfer.chat_history.times import Spellings

_BEGINNING_CHARS = 2**20
_JSON = re.compile(r'\A\s*(?:{|\[\s*[][{"\d])')
_NOT_CHATS = "files that hold no chats"
_UNKNOWN = "neither JSON nor a table with a `content` column. To remember a document, use `turnkeep documents add`"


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
        done, total = 0, sum(file.size for file in found)
        for file in found:
            try:
                with _opened(file, options) as (raw, text):
                    for record in _records(file, text, options):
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
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InvalidInput("it is damaged or encrypted in the zip") from None


def _values(text: IO[str]) -> tuple[str, Iterator[Value]]:
    beginning = text.read(_BEGINNING_CHARS).lstrip("\ufeff")
    text.seek(0)
    if not beginning.strip() or json_values.is_lines(beginning):
        return "jsonl", json_values.lines(text)
    if _JSON.match(beginning):
        return "json", json_values.items(text)
    if header := tables.find_header(beginning):
        return "csv", tables.rows(text, header)
    return "", iter(())


def _times_in(file: File, options: Options) -> Iterator[Any]:
    with _opened(file, options) as (_, text):
        for found in _values(text)[1]:
            for message in plain_turns.messages_in(found.value) or [found.value]:
                yield plain_turns.renamed(as_object(message)).get("at")


def _records(file: File, text: IO[str], options: Options) -> Iterator[Record]:
    format, values = _values(text)
    if not format and not file.name:
        raise InvalidInput(_UNKNOWN)
    reader = plain_turns.Reader(Spellings(options.day_first, partial(_times_in, file, options)), format)
    transcript, is_transcript = claude_code.Transcript(PurePath(file.name).stem or "claude-code"), False
    # In a folder or a zip, a file that gives nothing but problems was not meant to be read.
    held: list[Record] | None = [] if file.name else None
    for place, value, problem in values:
        fields = as_object(value) if format != "csv" else {}
        if fields.get("format") == "turnkeep":
            raise InvalidInput("it is a Turnkeep export, which `turnkeep import` reads")
        found: Iterator[Record]
        if problem:
            found = iter([Record(place, problem=problem)])
        elif is_transcript or claude_code.recognises(fields):
            is_transcript = True
            transcript.add({"type": None} | fields)
            continue
        elif claude_ai.recognises(fields):
            found = claude_ai.read(place, fields)
        elif chatgpt.recognises(fields):
            found = chatgpt.read(place, fields)
        elif (messages := plain_turns.messages_in(value)) is not None:
            found = reader.message_list(place, value, messages)
        else:
            found = iter([reader.turn(place, value)])
        for record in found:
            if held is not None and not record.chat and not problem:
                held += [record] if len(held) < 1000 else []
                continue
            yield from (*(held or ()), record)
            held = None
    yield from transcript.read("transcript")
    if held or not format:
        yield Record("", left_out=_NOT_CHATS)
