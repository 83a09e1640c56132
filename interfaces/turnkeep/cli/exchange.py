"""Commands for export and import."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from turnkeep.cli.terminal import AsJson, User, format_counts, out, print_json, read_bytes, service, wait_for_backlog
from turnkeep.transport import user_path

app = typer.Typer(rich_help_panel="Memory")

_SECONDS = 1800


@app.command("export")
def export_memory(user: User, channel: Annotated[str | None, typer.Option(help="Only this channel.")] = None) -> None:
    """Print all that is held on a user, as JSON that `import` reads."""
    envelope = service(_SECONDS).call("GET", user_path(user, "/export"), channel=channel)
    sys.stdout.buffer.write(f"{json.dumps(envelope, indent=2, ensure_ascii=sys.stdout.isatty())}\n".encode())


@app.command("import")
def import_memory(
    file: Annotated[Path, typer.Argument(help="An export, or - for standard input.")],
    user: User,
    replace: Annotated[bool, typer.Option("--replace", help="Also erase what the file lacks.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what it would do.")] = False,
    wait: Annotated[bool, typer.Option("--wait", help="Return once the vectors are made.")] = False,
    as_json: AsJson = False,
) -> None:
    """Merge an export into a user's memory. A second run changes nothing."""
    api, mode = service(_SECONDS), "replace" if replace else "merge"
    done = api.call("POST", user_path(user, "/import"), read_bytes(file), mode=mode, dry_run=dry_run)
    if wait:
        wait_for_backlog(api, [user], "pending", "Embedding")
    if as_json:
        print_json(done)
        return
    for name in ("added", "updated", "removed", "left_out"):
        out.print(f"{name.replace('_', ' ').capitalize()}: {format_counts(done[name])}.")
    if dry_run:
        out.print("That was a dry run; nothing was changed.")
