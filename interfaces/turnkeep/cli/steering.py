"""Commands for goals, tasks, notes and working style."""

from typing import Annotated, Any

import typer

from turnkeep.cli.terminal import (
    AsJson,
    ListedUser,
    User,
    format_time,
    make_printable,
    out,
    print_json,
    print_table,
    require_user,
    service,
)
from turnkeep.transport import quote_segment, user_path
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.steering import NoteKind

app = typer.Typer(rich_help_panel="The user")

Seen = Annotated[str | None, typer.Option(help="Only this channel and _global. Default: all.")]
Due = Annotated[str | None, typer.Option(help="ISO 8601.")]


def _show(found: list[dict[str, Any]], as_json: bool = False) -> None:
    if as_json:
        print_json(found)
    else:
        print_table(
            ("id", "status", "due", "text"),
            ((i["id"], i["status"], format_time(i["due_at"])[:16], i["text"]) for i in found),
        )


def _add_commands(kind: str, statuses: str) -> None:
    group, path = typer.Typer(invoke_without_command=True), f"/{kind}s"
    app.add_typer(group, name=f"{kind}s")

    @group.callback(help=f"List the {kind}s, or add or update one.")
    def list_them(
        context: typer.Context,
        user: ListedUser = None,
        channel: Seen = None,
        status: str | None = typer.Option(None, help=statuses),
        as_json: AsJson = False,
    ) -> None:
        if context.invoked_subcommand:
            return
        _show(
            list(service().items(user_path(require_user(context, user), path), channel=channel, status=status)), as_json
        )

    @group.command(help=f"Add a {kind}.")
    def add(text: str, user: User, due: Due = None, channel: str = GLOBAL_CHANNEL) -> None:
        _show([service().call("POST", user_path(user, path), {"text": text, "due_at": due, "channel": channel})])

    @group.command(help=f"Change a {kind}'s status or date.")
    def edit(id: str, user: User, status: str | None = typer.Option(None, help=statuses), due: Due = None) -> None:
        wanted = {"status": status} | ({"due_at": due} if due else {})
        _show([service().call("PATCH", user_path(user, f"{path}/{quote_segment(id)}"), wanted)])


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
    _show(list(service().items(user_path(user, "/reminders"), by=by, channel=channel)), as_json)


@app.command("note")
def show_or_set_note(
    kind: Annotated[NoteKind, typer.Argument()],
    user: User,
    text: Annotated[str | None, typer.Argument(help="Its new text; an empty one takes it away.")] = None,
) -> None:
    """Show or set the user's values, or their core context."""
    api, path = service(), user_path(user, f"/notes/{quote_segment(kind)}")
    if text is not None:
        api.call("PUT" if text else "DELETE", path, {"text": text} if text else None)
    found = [note["text"] for note in api.items(user_path(user, "/notes")) if note["kind"] == kind]
    out.print(make_printable(found[0]) if found else "There is none.")


@app.command("working-style")
def show_working_style(user: User, as_json: AsJson = False) -> None:
    """Show what is known of how the user likes to work."""
    found = service().call("GET", user_path(user, "/working-style"))["items"]
    if as_json:
        print_json(found)
    else:
        print_table(
            ("area", "field", "status", "value"), ((f["area"], f["name"], f["status"], f["value"]) for f in found)
        )
