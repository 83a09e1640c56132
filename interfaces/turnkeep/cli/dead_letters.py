"""Commands for turns that did not get through."""

from pathlib import Path
from typing import Annotated

import typer

from turnkeep.cli.terminal import (
    AnyUser,
    AsJson,
    User,
    errors,
    format_time,
    make_printable,
    out,
    print_fields,
    print_json,
    print_table,
    read_json,
    service,
)
from turnkeep.transport import Transport, quote_segment, user_path
from turnkeep_schemas.errors import Conflict, InvalidInput

app = typer.Typer(rich_help_panel="Operations")
letters = typer.Typer(invoke_without_command=True)
app.add_typer(letters, name="dead-letters")

Ids = Annotated[list[str] | None, typer.Argument(help="Ids of dead letters.")]
Every = Annotated[bool, typer.Option("--all", help="All of them, or with --user, all of that user's.")]


@app.command("progress")
def show_turn_progress(turn: str, user: User, as_json: AsJson = False) -> None:
    """Show how far a turn has come, by its id."""
    found = service().call("GET", user_path(user, f"/turns/{quote_segment(turn)}/progress"))
    (print_json if as_json else print_fields)(found)


@letters.callback()
def list_letters(context: typer.Context, user: AnyUser = None, as_json: AsJson = False) -> None:
    """List what could not be accepted or applied."""
    if context.invoked_subcommand:
        return
    found = list(service().items(user_path(user, "/dead-letters")))
    if as_json:
        print_json(found)
    elif found:
        rows = ((d["id"], format_time(d["created_at"]), d["user"], d["turn"], d["stage"], d["reason"]) for d in found)
        print_table(("id", "at", "user", "turn", "stage", "reason"), rows)
    else:
        out.print("There are no dead letters.")


def _path(user: str | None, letter: str) -> str:
    return user_path(user, f"/dead-letters/{quote_segment(letter)}")


def _chosen(api: Transport, ids: list[str] | None, every: bool, user: str | None) -> list[str]:
    if bool(ids) == every:
        raise typer.BadParameter("give ids, or --all")
    return ids or [letter["id"] for letter in api.items(user_path(user, "/dead-letters"))]


@letters.command("show")
def show_letter(letter: str, user: AnyUser = None, as_json: AsJson = False) -> None:
    """Show one, with the bytes that were refused."""
    (print_json if as_json else print_fields)(service().call("GET", _path(user, letter)))


@letters.command("replay")
def replay_letters(
    ids: Ids = None,
    every: Every = False,
    user: AnyUser = None,
    turn: Annotated[Path | None, typer.Option(help="A JSON file with the corrected turn, or -.")] = None,
) -> None:
    """Try again. One that is refused again stays."""
    api, refused = service(), 0
    chosen = _chosen(api, ids, every, user)
    if turn and len(chosen) != 1:
        raise typer.BadParameter("--turn corrects one dead letter")
    for letter in chosen:
        try:
            api.call("POST", f"{_path(user, letter)}/replay", {"turn": read_json(turn) if turn else None})
        except (InvalidInput, Conflict) as error:
            errors.print(make_printable(f"{letter}: {error}"), soft_wrap=True)
            refused += 1
    out.print(f"{len(chosen) - refused} replayed, {refused} refused again.")
    raise typer.Exit(1 if refused else 0)


@letters.command("drop")
def drop_letters(ids: Ids = None, every: Every = False, user: AnyUser = None) -> None:
    """Give up on them. A turn that was accepted stays stored, without facts."""
    api = service()
    for letter in (chosen := _chosen(api, ids, every, user)):
        api.call("DELETE", _path(user, letter))
    out.print(f"{len(chosen)} dropped.")
