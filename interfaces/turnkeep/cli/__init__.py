"""The `turnkeep` command. Each command imports what it needs when it runs, so that all start quickly."""

from typing import Annotated

import typer

from turnkeep import __version__
from turnkeep.cli import (
    changes,
    coding_agents,
    dead_letters,
    documents,
    exchange,
    forgetting,
    ingest,
    keys,
    memory,
    operations,
    roles,
    stack,
    steering,
    thinking,
)
from turnkeep.cli.terminal import errors
from turnkeep_schemas.errors import TurnkeepError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for commands in (
    stack,
    ingest,
    documents,
    memory,
    changes,
    forgetting,
    exchange,
    thinking,
    steering,
    coding_agents,
    operations,
    dead_letters,
    keys,
    roles,
):
    app.add_typer(commands.app)


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def take_global_options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Long-term memory for AI agents."""


def main() -> None:
    try:
        app(prog_name="turnkeep")
    except TurnkeepError as error:
        errors.print(f"turnkeep: {error}", soft_wrap=True)
        raise SystemExit(1) from None
