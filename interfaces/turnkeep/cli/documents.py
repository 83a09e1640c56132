"""Commands for documents."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnkeep.cli.terminal import (
    PAGE_SIZE,
    AsJson,
    ListedUser,
    User,
    choose_channel,
    errors,
    format_time,
    make_printable,
    open_client,
    out,
    print_replies,
    print_table,
    read_bytes,
    require_user,
)
from turnkeep_schemas.errors import Conflict, InvalidInput, TooLarge

if TYPE_CHECKING:
    from turnkeep import Client, Document, Estimate

app = typer.Typer(rich_help_panel="Memory")
documents = typer.Typer(invoke_without_command=True)
app.add_typer(documents, name="documents")

Wait = Annotated[bool, typer.Option("--wait", help="Return once it is ready, or has failed.")]


def _wait_for_document(client: "Client", user: str, document: "Document") -> "Document":
    while document.status == "processing":
        time.sleep(0.5)
        document = client.get_document(user, document.id)
    return document


def _print_status(document: "Document") -> None:
    out.print(make_printable(f"{document.id}  {document.name}: {document.error or document.status}"), soft_wrap=True)


def _print_estimate(file: Path, estimate: "Estimate") -> None:
    line = f"{file}: {estimate.sections} sections, about {estimate.seconds:.0f} s"
    if not estimate.fits:
        line += f", which is over the limit of {estimate.limit_seconds:g} s"
    out.print(make_printable(f"{line}."), soft_wrap=True)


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
    client = open_client()
    channel = choose_channel(channel)
    failed = False
    for file in files:
        try:
            raw = read_bytes(file)
            guess = client.estimate_document(
                user, raw, name=file.name, channel=channel, speaker=speaker, encoding=encoding
            )
            _print_estimate(file, guess)
            if estimate:
                continue
            document = client.upload_document(
                user, raw, name=file.name, channel=channel, speaker=speaker, encoding=encoding
            )
            if wait:
                document = _wait_for_document(client, user, document)
            _print_status(document)
            failed |= document.status == "failed"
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
    client = open_client()
    found = list(client.each(client.list_documents, require_user(context, user), trashed=trashed, limit=PAGE_SIZE))
    if as_json:
        print_replies(found)
    else:
        rows = (
            (
                document.id,
                document.name,
                format_time(document.updated_at),
                document.facts,
                document.error or document.status,
            )
            for document in found
        )
        print_table(("id", "name", "changed", "facts", "status"), rows)


@documents.command("show")
def show_document(document: str, user: User) -> None:
    """Print its text."""
    print(make_printable(open_client().get_document(user, document).text), end="")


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

    client = open_client()
    new_text = decode_text(read_bytes(text), None) if text else None
    edited = client.edit_document(user, document, name=name, text=new_text)
    if wait:
        edited = _wait_for_document(client, user, edited)
    _print_status(edited)
    raise typer.Exit(int(edited.status == "failed"))


@documents.command("delete")
def delete_document(
    document: str,
    user: User,
    permanent: Annotated[bool, typer.Option("--permanent", help="Erase, in place of the trash.")] = False,
) -> None:
    """Put it in the trash, with its facts."""
    open_client().delete_document(user, document, permanent=permanent)
    out.print("Erased." if permanent else "In the trash.")


@documents.command("restore")
def restore_document(document: str, user: User) -> None:
    """Take it out of the trash."""
    open_client().restore_document(user, document)
    out.print("Restored.")
