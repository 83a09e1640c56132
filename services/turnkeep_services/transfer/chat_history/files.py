"""The files in a source: one file, standard input, a folder or a zip."""

import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from turnkeep_schemas.errors import InvalidInput

_CHAT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_VENDORS_CHATS = re.compile(r"conversations(?:-\d+)?\.json", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    name: str
    """Empty if it is the whole source."""
    size: int
    open: Callable[[], IO[bytes]]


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
                    zipped = opened.read(2) == b"PK" and source.suffix.lower() not in _CHAT_SUFFIXES[3:]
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
    exports = {path.parent for file in files if _VENDORS_CHATS.fullmatch((path := PurePath(file.name)).name)}

    def may_hold_chats(path: PurePath) -> bool:
        if _VENDORS_CHATS.fullmatch(path.name):
            return True
        hidden = path.name.startswith("._")
        return path.suffix.lower() in _CHAT_SUFFIXES and not hidden and exports.isdisjoint(path.parents)

    return [file for file in files if not file.name or may_hold_chats(PurePath(file.name))]
