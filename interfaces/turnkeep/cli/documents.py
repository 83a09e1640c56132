"""Commands for documents."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from turnkeep.cli.terminal import (
    AsJson,
    ListedUser,
    User,
    errors,
    format_time,
    make_printable,
    out,
    print_json,
    print_table,
    read_bytes,
    require_user,
    service,
)
from turnkeep.transport import Transport, quote_segment, user_path
from turnkeep_schemas.errors import Conflict, InvalidInput, TooLarge

app = typer.Typer(rich_help_panel="Memory")
documents = typer.Typer(invoke_without_command=True)
app.add_typer(documents, name="documents")

Wait = Annotated[bool, typer.Option("--wait", help="Return once it is ready, or has failed.")]


def _path(user: str, document: str) -> str:
    return user_path(user, f"/documents/{quote_segment(document)}")


def _reported(api: Transport, user: str, document: dict[str, Any], wait: bool) -> bool:
    """Returns whether it failed."""
    while wait and document["status"] == "processing":
        time.sleep(0.5)
        document = api.call("GET", _path(user, document["id"]))
    out.print(
        make_printable(f"{document['id']}  {document['name']}: {document['error'] or document['status']}"),
        soft_wrap=True,
    )
    return bool(document["status"] == "failed")


@documents.command("add")
def add_documents(
    files: Annotated[list[Path], typer.Argument(help="Text, Markdown, PDF or images.")],
    user: User,
    channel: Annotated[str | None, typer.Option(help="Default: _global.")] = None,
    speaker: Annotated[str | None, typer.Option(help='Who "I" is in them. Default: the user.')] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1252.")] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only say how long it would take.")] = False,
    wait: Wait = False,
) -> None:
    """Remember documents. Says first how long each will take."""
    api, failed = service(), False
    for file in files:
        query = {"name": file.name, "channel": channel, "speaker": speaker, "encoding": encoding}
        try:
            raw = read_bytes(file)
            guess = api.call("POST", user_path(user, "/documents/estimate"), raw, **query)
            over = "" if guess["fits"] else f", which is over the limit of {guess['limit_seconds']:g} s"
            out.print(
                make_printable(f"{file}: {guess['sections']} sections, about {guess['seconds']:.0f} s{over}."),
                soft_wrap=True,
            )
            if not estimate:
                failed |= _reported(api, user, api.call("POST", user_path(user, "/documents"), raw, **query), wait)
        except (InvalidInput, TooLarge, Conflict) as error:
            errors.print(make_printable(f"{file}: {error}"), soft_wrap=True)
            failed = True
    raise typer.Exit(int(failed))


@documents.callback()
def list_documents(
    context: typer.Context,
    user: ListedUser = None,
    trashed: Annotated[bool, typer.Option("--trashed", help="Those in the trash.")] = False,
    as_json: AsJson = False,
) -> None:
    """List a user's documents, or add, read, edit or delete one."""
    if context.invoked_subcommand:
        return
    found = list(service().items(user_path(require_user(context, user), "/documents"), trashed=trashed))
    if as_json:
        print_json(found)
    else:
        rows = (
            (d["id"], d["name"], format_time(d["updated_at"]), d["facts"], d["error"] or d["status"]) for d in found
        )
        print_table(("id", "name", "changed", "facts", "status"), rows)


@documents.command("show")
def show_document(document: str, user: User) -> None:
    """Print its text."""
    print(make_printable(service().call("GET", _path(user, document))["text"]), end="")


@documents.command("edit")
def edit_document(
    document: str,
    user: User,
    name: Annotated[str | None, typer.Option(help="A new name.")] = None,
    text: Annotated[Path | None, typer.Option(help="A file with its new text, or -.")] = None,
    wait: Wait = False,
) -> None:
    """Rename it, or replace its text. The old version's facts are withdrawn."""
    from turnkeep_services.documents.formats import decode_text

    api = service()
    edited = api.call(
        "PATCH", _path(user, document), {"name": name, "text": text and decode_text(read_bytes(text), None)}
    )
    raise typer.Exit(int(_reported(api, user, edited, wait)))


@documents.command("delete")
def delete_document(
    document: str,
    user: User,
    permanent: Annotated[bool, typer.Option("--permanent", help="Erase, in place of the trash.")] = False,
) -> None:
    """Put it in the trash, with its facts."""
    service().call("DELETE", _path(user, document), permanent=permanent)
    out.print("Erased." if permanent else "In the trash.")


@documents.command("restore")
def restore_document(document: str, user: User) -> None:
    """Take it out of the trash."""
    service().call("POST", f"{_path(user, document)}/restore")
    out.print("Restored.")
