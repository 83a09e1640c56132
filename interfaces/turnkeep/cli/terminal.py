"""What the commands share: output in which remembered text stays text, and the way to the service."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.table import Table

from turnkeep.transport import Transport, user_path
from turnkeep_infra.stack.home import load_settings
from turnkeep_schemas.errors import InvalidInput

out = Console(markup=False, highlight=False, emoji=False)
errors = Console(markup=False, highlight=False, emoji=False, stderr=True)

User = Annotated[str, typer.Option("--user", "-u", help="Whose memory.")]
ListedUser = Annotated[str | None, typer.Option("--user", "-u", help="Whose memory.")]
AnyUser = Annotated[str | None, typer.Option("--user", "-u", help="Only this user.")]
Channel = Annotated[str | None, typer.Option(help="Seen together with _global.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def service(seconds: float = 300) -> Transport:
    settings = load_settings()
    return Transport(settings.url, settings.api_key, "cli", seconds)


def make_printable(value: object) -> str:
    """Without control characters, which a terminal would obey."""
    return "" if value is None else _CONTROL.sub("\ufffd", str(value))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=str))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(column, overflow="fold")
    for row in rows:
        table.add_row(*map(make_printable, row))
    out.print(table)


def print_fields(fields: dict[str, Any]) -> None:
    """A line for each field that has a value."""
    width = max(map(len, fields), default=0) + 2
    for name, value in fields.items():
        if value not in (None, "", []):
            shown = ", ".join(map(str, value)) if isinstance(value, list) else value
            out.print(make_printable(f"{name.replace('_', ' '):{width}}{shown}"), soft_wrap=True)


def read_bytes(path: Path) -> bytes:
    """`-` is standard input."""
    try:
        return sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except json.JSONDecodeError as error:
        raise InvalidInput(f"{path} is not JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise InvalidInput(f"{path} is not JSON in UTF-8, UTF-16 or UTF-32.") from None


def format_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in counts.items()) or "nothing"


def format_time(iso: str | None) -> str:
    return (iso or "")[:19].replace("T", " ")


@contextmanager
def show_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes how many are done, and how many there are."""
    with Progress(TextColumn(label), BarColumn(), MofNCompleteColumn(), console=errors, transient=True) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def wait_for_backlog(api: Transport, users: Sequence[str | None], field: str, label: str) -> None:
    """Show progress until this field of the users' backlogs is zero."""
    with show_progress(label) as show:
        most, moved_at, last = 0, time.monotonic(), -1
        while left := sum(api.call("GET", user_path(user, "/backlog"))[field] for user in users):
            most = max(most, left)
            show(most - left, most)
            if left != last:
                moved_at, last = time.monotonic(), left
            elif time.monotonic() - moved_at > 60:
                errors.print(f"{left} left, and none done for a minute. See `turnkeep status`.")
                moved_at = time.monotonic()
            time.sleep(0.3)


def require_user(context: typer.Context, user: str | None) -> str:
    """For a command that lists when it has no subcommand, and only then needs a user."""
    if not user:
        context.fail("Missing option '--user' / '-u'.")
    return user
