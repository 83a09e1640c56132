"""Commands for goals, tasks, notes and working style."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from turnkeep.cli.terminal import (
    PAGE_SIZE,
    AsJson,
    ListedUser,
    User,
    format_time,
    make_printable,
    open_client,
    out,
    print_replies,
    print_table,
    require_user,
)
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.steering import NoteKind

if TYPE_CHECKING:
    from turnkeep import Intention

app = typer.Typer(rich_help_panel="The user")

Seen = Annotated[str | None, typer.Option(help="Only this channel and _global. Default: all.")]
Due = Annotated[str | None, typer.Option(help="ISO 8601.")]


def _print_intentions(found: "list[Intention]", as_json: bool = False) -> None:
    if as_json:
        print_replies(found)
    else:
        rows = ((one.id, one.status, format_time(one.due_at, "%Y-%m-%d %H:%M"), one.text) for one in found)
        print_table(("id", "status", "due", "text"), rows)


def _add_commands(kind: Literal["goal", "task"], statuses: str) -> None:
    group = typer.Typer(invoke_without_command=True)
    app.add_typer(group, name=f"{kind}s")

    @group.callback(help=f"List the {kind}s, or add or update one.")
    def list_intentions(
        context: typer.Context,
        user: ListedUser = None,
        channel: Seen = None,
        status: str | None = typer.Option(None, help=statuses),
        as_json: AsJson = False,
    ) -> None:
        if context.invoked_subcommand:
            return
        client = open_client()
        listing = {"goal": client.list_goals, "task": client.list_tasks}[kind]
        found = client.each(listing, require_user(context, user), channel=channel, status=status, limit=PAGE_SIZE)
        _print_intentions(list(found), as_json)

    @group.command("add", help=f"Add a {kind}.")
    def add_intention(text: str, user: User, due: Due = None, channel: str = GLOBAL_CHANNEL) -> None:
        client = open_client()
        add = {"goal": client.add_goal, "task": client.add_task}[kind]
        _print_intentions([add(user, text=text, due_at=due, channel=channel)])

    @group.command("edit", help=f"Change a {kind}'s status or date.")
    def edit_intention(
        id: str, user: User, status: str | None = typer.Option(None, help=statuses), due: Due = None
    ) -> None:
        client = open_client()
        edit = {"goal": client.edit_goal, "task": client.edit_task}[kind]
        _print_intentions([edit(user, id, status=status, due_at=due or None)])


_add_commands("goal", "active, completed, abandoned or blocked.")
_add_commands("task", "open, done or reopened.")


@app.command("reminders")
def list_reminders(
    user: User,
    by: Annotated[str | None, typer.Option(help="ISO 8601. Default: now.")] = None,
    channel: Seen = None,
    as_json: AsJson = False,
) -> None:
    """List the unfinished tasks and goals that are due."""
    client = open_client()
    found = client.each(client.list_reminders, user, by=by, channel=channel, limit=PAGE_SIZE)
    _print_intentions(list(found), as_json)


@app.command("note")
def show_or_set_note(
    kind: Annotated[NoteKind, typer.Argument()],
    user: User,
    text: Annotated[str | None, typer.Argument(help="Its new text; an empty one takes it away.")] = None,
) -> None:
    """Show or set the user's values, or their core context."""
    client = open_client()
    if text:
        client.set_note(user, kind, text=text)
    elif text == "":
        client.delete_note(user, kind)
    found = [note.text for note in client.list_notes(user).items if note.kind == kind]
    out.print(make_printable(found[0]) if found else "There is none.")


@app.command("working-style")
def show_working_style(user: User, as_json: AsJson = False) -> None:
    """Show what is known of how the user likes to work."""
    found = open_client().list_working_style(user).items
    if as_json:
        print_replies(found)
    else:
        rows = ((field.area, field.name, field.status, field.value) for field in found)
        print_table(("area", "field", "status", "value"), rows)
