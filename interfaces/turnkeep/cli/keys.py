"""Commands for API keys."""

from typing import TYPE_CHECKING, Annotated

import typer

from turnkeep.cli.terminal import (
    AnyUser,
    AsJson,
    errors,
    format_time,
    open_client,
    out,
    print_replies,
    print_table,
)

if TYPE_CHECKING:
    from turnkeep import Key

app = typer.Typer(rich_help_panel="Operations")
keys = typer.Typer(invoke_without_command=True)
app.add_typer(keys, name="keys")


def _describe_users(key: "Key") -> str:
    if key.all_users:
        return "all"
    return ", ".join([key.user or "(a user with nothing stored)", *key.other_users])


def _describe_key(key: "Key") -> list[object]:
    channels = ", ".join(key.channels or ["all"])
    return [key.id, key.name, key.scope, _describe_users(key), channels, format_time(key.revoked_at)]


@keys.callback()
def list_keys(context: typer.Context, as_json: AsJson = False) -> None:
    """List the API keys."""
    if context.invoked_subcommand:
        return
    found = open_client().list_keys().items
    if as_json:
        print_replies(found)
    else:
        print_table(("id", "name", "scope", "users", "channels", "revoked"), map(_describe_key, found))


@keys.command("issue")
def issue_key(
    name: str,
    scope: Annotated[str, typer.Option(help="admin, write, read or public.")],
    user: AnyUser = None,
    other_user: Annotated[list[str] | None, typer.Option(help="Also this user; can be repeated.")] = None,
    channel: Annotated[list[str] | None, typer.Option(help="Only this channel; can be repeated.")] = None,
) -> None:
    """Issue a key. It is printed now and never again."""
    issued = open_client().issue_key(name=name, scope=scope, user=user, other_users=other_user or [], channels=channel)
    errors.print(f"Issued {issued.id}.")
    print(issued.key)


@keys.command("revoke")
def revoke_key(key_id: str) -> None:
    """Revoke a key, by its id."""
    open_client().revoke_key(key_id)
    out.print("Revoked.")
