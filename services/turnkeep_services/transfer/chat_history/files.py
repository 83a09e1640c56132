"""The files in a source: one file, standard input, a folder or a zip."""

import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from turnkeep_schemas.errors import InvalidInput

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)

_TABLE_SUFFIXES = (".csv", ".tsv")
_CHAT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt", *_TABLE_SUFFIXES)
_MOST_INNER_ZIP_BYTES = 20 * 2**30
_VENDORS_CHATS = re.compile(r"conversations(?:-\d+)?\.json", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    name: str
    """Empty if it is the whole source."""
    size: int
    open: Callable[[], IO[bytes]]
    is_beside_an_export: bool = False


@contextmanager
def found_in(source: Path) -> Iterator[tuple[list[File], int]]:
    """The files that may hold chats, and the number of others."""
    with ExitStack() as stack:
        try:
            if source.is_dir():
                paths = sorted(path for path in source.rglob("*") if path.is_file())
                files = [_file(path, str(path.relative_to(source))) for path in paths]
                zips = [file for file in files if file.name.lower().endswith(".zip")]
                files += [member for file in zips for member in _members(stack, source / file.name, file.name)]
                files = [file for file in files if file not in zips]
            else:
                path = source if source.is_file() else _copied(stack, source)
                with path.open("rb") as opened:
                    zipped = opened.read(2) == b"PK" and source.suffix.lower() not in _TABLE_SUFFIXES
                files = _members(stack, path, "") if zipped else [_file(path, "")]
        except OSError as error:
            raise InvalidInput(f"Cannot read {error.filename or source}: {error.strerror}.") from None
        chosen = _chats_among(files)
        yield chosen, len(files) - len(chosen)


def _file(path: Path, name: str) -> File:
    return File(name, path.stat().st_size, lambda: path.open("rb"))


def _copied(stack: ExitStack, source: Path) -> Path:
    """A pipe can be read only once, and a zip or a doubtful date needs a second look."""
    copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="turnkeep-"))  # noqa: SIM115
    shutil.copyfileobj(sys.stdin.buffer if str(source) == "-" else stack.enter_context(source.open("rb")), copy)
    copy.flush()
    return Path(copy.name)


def _members(stack: ExitStack, path: Path, name: str) -> list[File]:
    """A zip's files. OpenAI's privacy portal puts zips in a zip, so those are opened too, one level deep."""
    files = _list_zip(stack, path, name)
    inner = [
        file for file in files if file.name.lower().endswith(".zip") and not PurePath(file.name).name.startswith("._")
    ]
    if not inner or any(map(_is_vendors_chats, files)):
        return files
    if sum(file.size for file in inner) > _MOST_INNER_ZIP_BYTES:
        raise InvalidInput(
            f"{name or 'The zip'} holds zips of over 20 GB; unpack it, and ingest the one with the chats."
        )
    files = [file for file in files if file not in inner]
    for file in inner:
        copy = stack.enter_context(tempfile.TemporaryFile(prefix="turnkeep-"))  # noqa: SIM115
        try:
            with file.open() as packed:
                shutil.copyfileobj(packed, copy)
        except ZIP_ERRORS:
            raise InvalidInput(f"{file.name} is damaged or encrypted in the zip.") from None
        files += _list_zip(stack, copy, file.name)
    if any(map(_is_vendors_chats, files)):
        return [replace(file, is_beside_an_export=True) for file in files]
    return files


def _is_vendors_chats(file: File) -> bool:
    return bool(_VENDORS_CHATS.fullmatch(PurePath(file.name).name))


def _list_zip(stack: ExitStack, path: Path | IO[bytes], name: str) -> list[File]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile:
        raise InvalidInput(f"{name or 'The zip'} is damaged or cut short; download it again.") from None
    if "xl/workbook.xml" in archive.namelist():
        raise InvalidInput("This is an Excel workbook. Save it as CSV first.")
    members = sorted((member for member in archive.infolist() if not member.is_dir()), key=lambda m: m.filename)
    return [File(f"{name}/{m.filename}".lstrip("/"), m.file_size, partial(archive.open, m)) for m in members]


def _chats_among(files: list[File]) -> list[File]:
    """Beside a vendor's conversations, the other files are account data and uploads, however they look."""
    exports = {PurePath(file.name).parent for file in files if _is_vendors_chats(file)}

    def may_hold_chats(file: File) -> bool:
        path = PurePath(file.name)
        is_other = file.is_beside_an_export or path.name.startswith("._") or not exports.isdisjoint(path.parents)
        return _is_vendors_chats(file) or (path.suffix.lower() in _CHAT_SUFFIXES and not is_other)

    return [file for file in files if not file.name or may_hold_chats(file)]
