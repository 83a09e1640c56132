"""What the commands share: output in which remembered text stays text, and the way to the service."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from pydantic import BaseModel
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.table import Table

from turnkeep_infra.stack.home import load_settings
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.errors import InvalidInput

if TYPE_CHECKING:
    from turnkeep import Client
    from turnkeep_schemas.turns import Backlog

out = Console(markup=False, highlight=False, emoji=False)
errors = Console(markup=False, highlight=False, emoji=False, stderr=True)

User = Annotated[str, typer.Option("--user", "-u", help="Whose memory.")]
ListedUser = Annotated[str | None, typer.Option("--user", "-u", help="Whose memory.")]
AnyUser = Annotated[str | None, typer.Option("--user", "-u", help="Only this user.")]
Channel = Annotated[str | None, typer.Option(help="Seen together with _global.")]
MetadataFilter = Annotated[
    str | None, typer.Option("--metadata", help='Only what was said in turns with this JSON, such as {"run_id": "7"}.')
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

PAGE_SIZE = 1000
NOT_UTF8 = "The text is not valid UTF-8. Check the terminal's encoding."

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def open_client(timeout: float = 300) -> "Client":
    """Make a client of the service that the settings name. It does not retry, so a failure shows at once."""
    from turnkeep.cli.client import CliClient

    settings = load_settings()
    return CliClient(settings.url, settings.api_key, timeout=timeout, retries=0)


def choose_channel(option: str | None) -> str:
    """Return the channel in `--channel`, or the global one if the option was not given."""
    if option is None:
        return GLOBAL_CHANNEL
    return option


def read_metadata(option: str | None) -> Any:
    try:
        return option and json.loads(option)
    except (ValueError, RecursionError):
        raise InvalidInput.at("--metadata", 'must be a JSON object, such as {"run_id": "7"}') from None


def make_printable(value: object) -> str:
    """Turn a value into text without control characters, which a terminal would obey."""
    return "" if value is None else _CONTROL.sub("\ufffd", str(value))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=str))


def dump_reply(reply: BaseModel) -> dict[str, Any]:
    """Turn a reply back into the JSON that the service sent: with the same keys, and none that it left out."""
    return reply.model_dump(mode="json", by_alias=True, exclude_unset=True)


def print_reply(reply: BaseModel) -> None:
    print_json(dump_reply(reply))


def print_replies(replies: Iterable[BaseModel]) -> None:
    print_json([dump_reply(reply) for reply in replies])


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], unbroken: str | None = None) -> None:
    """`unbroken` names a column whose values are to be copied, and so stay on one line."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(column, overflow="fold", no_wrap=column == unbroken)
    for row in rows:
        table.add_row(*map(make_printable, row))
    out.print(table)


def print_fields(fields: dict[str, Any]) -> None:
    """Print a line for each field that has a value."""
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
    return ", ".join(_format_count(name.replace("_", " "), count) for name, count in counts.items()) or "nothing"


def _format_count(plural: str, count: int) -> str:
    singular = re.sub(r"ies\b", "y", plural)
    singular = re.sub(r"s\b", "", singular)
    return f"{count} {singular if count == 1 else plural}"


def format_time(at: datetime | None, pattern: str = "%Y-%m-%d %H:%M:%S") -> str:
    """Write a time in its own time zone, and a missing one as nothing."""
    if at is None:
        return ""
    return at.strftime(pattern)


def format_date(at: datetime | None) -> str:
    return format_time(at, "%Y-%m-%d")


@contextmanager
def show_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes how many are done, and how many there are."""
    with Progress(TextColumn(label), BarColumn(), MofNCompleteColumn(), console=errors, transient=True) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def _fetch_backlog(client: "Client", user: str | None) -> "Backlog":
    if user is None:
        return client.get_whole_backlog()
    return client.get_backlog(user)


def wait_for_backlog(
    client: "Client", users: Sequence[str | None], field: Literal["pending", "graph_pending"], label: str
) -> None:
    """Show progress until this field of the users' backlogs is zero. None stands for all users."""
    with show_progress(label) as show:
        most, moved_at, last = 0, time.monotonic(), -1
        while left := sum(getattr(_fetch_backlog(client, user), field) for user in users):
            most = max(most, left)
            show(most - left, most)
            if left != last:
                moved_at, last = time.monotonic(), left
            elif time.monotonic() - moved_at > 60:
                errors.print(f"{left} left, and none done for a minute. See `turnkeep status`.")
                moved_at = time.monotonic()
            time.sleep(0.3)


def require_user(context: typer.Context, user: str | None) -> str:
    """Fail unless a user is given. It is for a command that needs one only when it has no subcommand."""
    if not user:
        context.fail("Missing option '--user' / '-u'.")
    return user
