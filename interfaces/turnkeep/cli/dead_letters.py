"""Commands for turns that did not get through."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnkeep.cli.terminal import (
    PAGE_SIZE,
    AnyUser,
    AsJson,
    User,
    dump_reply,
    errors,
    format_time,
    make_printable,
    open_client,
    out,
    print_fields,
    print_replies,
    print_reply,
    print_table,
    read_json,
)
from turnkeep_schemas.errors import Conflict, InvalidInput

if TYPE_CHECKING:
    from pydantic import BaseModel

    from turnkeep import Client, DeadLetter

app = typer.Typer(rich_help_panel="Operations")
letters = typer.Typer(invoke_without_command=True)
app.add_typer(letters, name="dead-letters")

Ids = Annotated[list[str] | None, typer.Argument(help="Ids of dead letters.")]
Every = Annotated[bool, typer.Option("--all", help="All of them, or with --user, all of that user's.")]


def _print_details(reply: "BaseModel", as_json: bool) -> None:
    if as_json:
        print_reply(reply)
    else:
        print_fields(dump_reply(reply))


def _fetch_letters(client: "Client", user: str | None) -> "list[DeadLetter]":
    if user is None:
        return list(client.each(client.list_all_dead_letters, limit=PAGE_SIZE))
    return list(client.each(client.list_dead_letters, user, limit=PAGE_SIZE))


def _choose_letters(client: "Client", ids: list[str] | None, every: bool, user: str | None) -> list[str]:
    if bool(ids) == every:
        raise typer.BadParameter("give ids, or --all")
    return ids or [str(letter.id) for letter in _fetch_letters(client, user)]


@app.command("progress")
def show_turn_progress(turn: str, user: User, as_json: AsJson = False) -> None:
    """Show how far a turn has come, by its id."""
    _print_details(open_client().get_turn_progress(user, turn), as_json)


@letters.callback()
def list_letters(context: typer.Context, user: AnyUser = None, as_json: AsJson = False) -> None:
    """List what could not be accepted or applied."""
    if context.invoked_subcommand:
        return
    found = _fetch_letters(open_client(), user)
    if as_json:
        print_replies(found)
    elif found:
        rows = (
            (letter.id, format_time(letter.created_at), letter.user, letter.turn, letter.stage, letter.reason)
            for letter in found
        )
        print_table(("id", "at", "user", "turn", "stage", "reason"), rows)
    else:
        out.print("There are no dead letters.")


@letters.command("show")
def show_letter(letter: str, user: AnyUser = None, as_json: AsJson = False) -> None:
    """Show one, with the bytes that were refused."""
    client = open_client()
    if user is None:
        _print_details(client.get_any_dead_letter(letter), as_json)
    else:
        _print_details(client.get_dead_letter(user, letter), as_json)


@letters.command("replay")
def replay_letters(
    ids: Ids = None,
    every: Every = False,
    user: AnyUser = None,
    turn: Annotated[Path | None, typer.Option(help="A JSON file with the corrected turn, or -.")] = None,
) -> None:
    """Try again. One that is refused again stays."""
    client = open_client()
    chosen = _choose_letters(client, ids, every, user)
    if turn and len(chosen) != 1:
        raise typer.BadParameter("--turn corrects one dead letter")
    refused = 0
    for letter in chosen:
        try:
            corrected = read_json(turn) if turn else None
            if user is None:
                client.replay_any_dead_letter(letter, turn=corrected)
            else:
                client.replay_dead_letter(user, letter, turn=corrected)
        except (InvalidInput, Conflict) as error:
            errors.print(make_printable(f"{letter}: {error}"), soft_wrap=True)
            refused += 1
    out.print(f"{len(chosen) - refused} replayed, {refused} refused again.")
    raise typer.Exit(1 if refused else 0)


@letters.command("drop")
def drop_letters(ids: Ids = None, every: Every = False, user: AnyUser = None) -> None:
    """Give up on them. A turn that was accepted stays stored, without facts."""
    client = open_client()
    chosen = _choose_letters(client, ids, every, user)
    for letter in chosen:
        if user is None:
            client.drop_any_dead_letter(letter)
        else:
            client.drop_dead_letter(user, letter)
    out.print(f"{len(chosen)} dropped.")
