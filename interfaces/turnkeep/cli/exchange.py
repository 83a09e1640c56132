"""Commands for export and import."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from turnkeep.cli.terminal import (
    AsJson,
    User,
    format_counts,
    open_client,
    out,
    print_reply,
    read_bytes,
    wait_for_backlog,
)

app = typer.Typer(rich_help_panel="Memory")


@app.command("export")
def export_memory(user: User, channel: Annotated[str | None, typer.Option(help="Only this channel.")] = None) -> None:
    """Print all that is held on a user, as JSON that `import` reads."""
    envelope = open_client().export_memory(user, channel=channel)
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
    client = open_client()
    done = client.import_memory(user, read_bytes(file), mode="replace" if replace else "merge", dry_run=dry_run)
    if wait:
        wait_for_backlog(client, [user], "pending", "Embedding")
    if as_json:
        print_reply(done)
        return
    out.print(f"Added: {format_counts(done.added)}.")
    out.print(f"Updated: {format_counts(done.updated)}.")
    out.print(f"Removed: {format_counts(done.removed)}.")
    out.print(f"Left out: {format_counts(done.left_out)}.")
    if dry_run:
        out.print("That was a dry run; nothing was changed.")
