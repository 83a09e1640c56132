"""Commands for API keys."""

from typing import Annotated

import typer

from turnkeep.cli.terminal import AnyUser, AsJson, errors, format_time, out, print_json, print_table, service
from turnkeep.transport import quote_segment

app = typer.Typer(rich_help_panel="Operations")
keys = typer.Typer(invoke_without_command=True)
app.add_typer(keys, name="keys")


@keys.callback()
def list_keys(context: typer.Context, as_json: AsJson = False) -> None:
    """List the API keys."""
    if context.invoked_subcommand:
        return
    found = service().call("GET", "/v1/keys")["items"]
    if as_json:
        print_json(found)
    else:
        rows = (
            (
                k["id"],
                k["name"],
                k["scope"],
                "all" if k["all_users"] else k["user"] or "one",
                format_time(k["revoked_at"]),
            )
            for k in found
        )
        print_table(("id", "name", "scope", "users", "revoked"), rows)


@keys.command("issue")
def issue_key(
    name: str, scope: Annotated[str, typer.Option(help="admin, write, read or public.")], user: AnyUser = None
) -> None:
    """Issue a key. It is printed now and never again."""
    issued = service().call("POST", "/v1/keys", {"name": name, "scope": scope, "user": user})
    errors.print(f"Issued {issued['id']}.")
    print(issued["key"])


@keys.command("revoke")
def revoke_key(key_id: str) -> None:
    """Revoke a key, by its id."""
    service().call("DELETE", f"/v1/keys/{quote_segment(key_id)}")
    out.print("Revoked.")
