"""Commands that correct a fact, and show how facts have changed."""

from typing import TYPE_CHECKING, Annotated

import typer

from turnkeep.cli.terminal import (
    PAGE_SIZE,
    AsJson,
    User,
    errors,
    format_time,
    make_printable,
    open_client,
    out,
    print_reply,
    print_table,
)

if TYPE_CHECKING:
    from turnkeep import FactChanges

app = typer.Typer(rich_help_panel="Memory")

FactId = Annotated[str, typer.Argument(help="The fact's id.")]
Cursor = Annotated[str | None, typer.Option(help="Go on from where an earlier call ended.")]


@app.command("correct")
def correct_fact(fact: FactId, text: str, user: User, as_json: AsJson = False) -> None:
    """Correct a fact. It is superseded by a new one with this text."""
    new = open_client().edit_fact(user, fact, text=text)
    if as_json:
        print_reply(new)
    else:
        out.print(make_printable(f"It is replaced by {new.id}: {new.text}"), soft_wrap=True)


@app.command("changes")
def list_changes(
    user: User,
    fact: Annotated[str | None, typer.Argument(help="Only the history of this fact.")] = None,
    channel: Annotated[str | None, typer.Option(help="Only this channel's facts.")] = None,
    cursor: Cursor = None,
    as_json: AsJson = False,
) -> None:
    """Show what has happened to facts, oldest first."""
    client = open_client()
    if fact:
        found = client.list_fact_history(user, fact, channel=channel, cursor=cursor, limit=PAGE_SIZE)
    else:
        found = client.list_changes(user, channel=channel, cursor=cursor, limit=PAGE_SIZE)
    if as_json:
        print_reply(found)
    else:
        _print_changes(found)


def _print_changes(found: "FactChanges") -> None:
    rows = ([format_time(one.at), one.event, one.fact_id, one.fact and one.fact.text] for one in found.items)
    print_table(["at", "event", "fact", "text"], rows, unbroken="fact")
    errors.print(f"For {'the rest' if found.next else 'later changes'}: --cursor {found.cursor}")
