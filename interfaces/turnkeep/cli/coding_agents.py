"""Commands that give a coding agent its memory."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from turnkeep.cli.terminal import ListedUser, User, errors, make_printable, out, require_user
from turnkeep_infra.stack.home import read_environment
from turnkeep_schemas.errors import TurnkeepError

app = typer.Typer(rich_help_panel="Coding agents")


class Host(StrEnum):
    CLAUDE_CODE = "claude-code"


@app.command("setup")
def set_up_host(
    context: typer.Context,
    host: Host,
    user: ListedUser = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take Turnkeep out of the settings again.")] = False,
) -> None:
    """Add Turnkeep's MCP server and hooks to a coding agent's settings."""
    from turnkeep.claude_code import hook, settings

    edits = settings.plan_edits(None if undo else require_user(context, user), read_environment().home)
    for edit in edits:
        out.print(make_printable(edit.file), style="bold", soft_wrap=True)
        out.print(make_printable("\n".join(edit.describe())), soft_wrap=True)
        if not dry_run:
            edit.apply()
    if not edits:
        out.print("There is nothing to change.")
    else:
        out.print("Nothing was changed." if dry_run else "Done. It takes effect in the next session.")
    if not undo:
        out.print(make_printable(f"A project in this folder has the channel {hook.name_channel(Path.cwd())}."))


@app.command("hook")
def run_hook(host: Host, user: User) -> None:
    """Answer a coding agent's event on standard input. `turnkeep setup` has the agent call this. It never fails."""
    try:
        from turnkeep.claude_code import hook

        print(hook.answer_event(json.loads(sys.stdin.buffer.read()), user), end="")
    except Exception as error:
        reason = error if isinstance(error, TurnkeepError) else type(error).__name__
        errors.print(f"turnkeep: going on without memory: {reason}", soft_wrap=True)
