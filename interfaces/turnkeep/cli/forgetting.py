"""The commands that forget."""

from typing import Annotated

import typer

from turnkeep.cli.terminal import User, errors, format_counts, make_printable, open_client, out, print_table

app = typer.Typer(rich_help_panel="Memory")


@app.command("forget")
def forget_matches(
    user: User,
    about: Annotated[str | None, typer.Argument(help="A name, a word or a phrase.")] = None,
    named_filter: Annotated[str | None, typer.Option("--filter", help="Such as superseded_facts.")] = None,
    older_than_days: Annotated[float, typer.Option(help="With a filter: only what is at least this old.")] = 0,
    permanent: Annotated[bool, typer.Option("--permanent", help="Erase, in place of the trash.")] = False,
    leave_out: Annotated[list[str] | None, typer.Option(help="An id from the preview, to keep. Repeatable.")] = None,
    with_namesakes: Annotated[
        bool, typer.Option("--with-namesakes", help="Also take the people who only share the name.")
    ] = False,
    sample_size: Annotated[int, typer.Option(help="How many of the matches to show.")] = 10,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Forget everything about something, or what a filter matches. Shows a count and a sample first."""
    client = open_client()
    request = {
        "about": about,
        "filter": named_filter,
        "older_than_days": older_than_days,
        "permanent": permanent,
        "leave_out": leave_out,
        "with_namesakes": with_namesakes,
        "sample_size": sample_size,
    }
    preview = client.forget(user, **request)
    for warning in preview.warnings:
        out.print(make_printable(warning))
    if not preview.matched and not preview.counts:
        return
    print_table(("kind", "text", "id"), ((item.kind, item.text, item.id) for item in preview.sample), unbroken="id")
    if unlisted := max(0, preview.matched - len(preview.sample)):
        out.print(f"And {unlisted} more. A larger --sample-size lists them.")
    out.print(f"{preview.matched} match. With what rests on them, that comes to: {format_counts(preview.counts)}.")
    if yes or typer.confirm("Erase them for good?" if permanent else "Put them in the trash?"):
        done = client.forget(user, **request, confirm=True)
        out.print(f"{'Erased' if permanent else 'In the trash'}: {format_counts(done.counts)}.")
        if done.more:
            out.print("More may match; run it again.")


@app.command("erase-user")
def erase_user(user: User, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Erase all of a user's memory, for good."""
    if not yes:
        typer.confirm(f"Erase all that is held on {make_printable(user)}, for good?", abort=True)
    receipt = open_client().erase_user(user, confirm=user)
    erased = {name: count for name, count in receipt.counts.items() if count}
    out.print(f"Erased: {format_counts(erased)}.")
    if not erased:
        errors.print("No turn or fact was stored under that name. Check its spelling.")
