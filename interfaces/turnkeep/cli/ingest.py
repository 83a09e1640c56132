"""`turnkeep ingest`: publishes a file of turns."""

import sys
import time
from collections import Counter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from turnkeep.cli.terminal import errors, out, plain, service, wait_for
from turnkeep.transport import Transport, user_path
from turnkeep_schemas.errors import Conflict, InvalidInput, Overloaded, Unavailable

if TYPE_CHECKING:
    from turnkeep_services.importing.lines import Record

app = typer.Typer(rich_help_panel="Memory")

_BATCH_TURNS, _BATCH_CHARS = 200, 1_000_000
_OUTAGE_TRIES = 5


class _Publisher:
    def __init__(self, api: Transport, user: str | None) -> None:
        self._api = api
        self._user = user
        self._waiting: dict[str, list[Record]] = {}
        self._size: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        self.users: set[str] = set()

    def skip(self, record: "Record", why: str) -> None:
        self.counts["skipped"] += 1
        errors.print(plain(f"{record.place}: {why}"), soft_wrap=True)

    def add(self, record: "Record") -> None:
        if not record.turn:
            self.skip(record, record.problem)
        elif not (user := self._user or record.turn.user):
            self.skip(record, "user: Field required; or give --user")
        else:
            self.counts["reassigned"] += record.turn.user not in (None, user)
            self._waiting.setdefault(user, []).append(record)
            self._size.update(turns=1, chars=len(record.turn.model_dump_json()))
            if self._size["turns"] >= _BATCH_TURNS or self._size["chars"] >= _BATCH_CHARS:
                self.flush()

    def flush(self) -> None:
        for user, records in self._waiting.items():
            self._send(user, records)
        self.users.update(self._waiting)
        self._waiting.clear()
        self._size.clear()

    def _send(self, user: str, records: "list[Record]") -> None:
        outages = 0
        while records:
            turns = [r.turn.model_dump(exclude={"user"}, exclude_defaults=True) for r in records if r.turn]
            try:
                reply = self._api.call("POST", user_path(user, "/turns"), {"turns": turns})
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
            except (Overloaded, Unavailable) as error:
                if (outages := outages + isinstance(error, Unavailable)) > _OUTAGE_TRIES:
                    raise
                time.sleep(error.retry_after or 1)
            else:
                self.counts.update(accepted=reply["accepted"], duplicates=reply["duplicates"])
                return


def _open(path: Path, progress: Progress) -> IO[bytes]:
    try:
        if str(path) == "-":
            return sys.stdin.buffer
        return progress.open(path, "rb") if path.is_file() else path.open("rb")
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None


@app.command()
def ingest(
    path: Annotated[Path, typer.Argument(help="A JSON Lines file of turns, or - for standard input.")],
    user: Annotated[
        str | None, typer.Option("--user", "-u", help="Whose memory. Default: each turn's own `user`.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Return once the turns are consolidated.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if anything was skipped.")] = False,
) -> None:
    """Publish a file of turns. Bad lines are reported and the rest is kept; a second run adds nothing."""
    from turnkeep_services.importing import lines

    api = service()
    api.call("GET", user_path(user, "/backlog"))
    publisher = _Publisher(api, user)
    columns = (TextColumn("Publishing"), BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors) as progress, _open(path, progress) as file:
        for record in lines.read(file):
            publisher.add(record)
        publisher.flush()
    counts = publisher.counts
    if wait:
        wait_for(api, sorted(publisher.users), "pending", "Consolidating")
    out.print(f"{counts['accepted']} accepted, {counts['duplicates']} duplicates, {counts['skipped']} skipped.")
    if counts["reassigned"]:
        out.print(f"{counts['reassigned']} turns named another user, and went to the one in --user.")
    raise typer.Exit(1 if strict and counts["skipped"] else 0)
