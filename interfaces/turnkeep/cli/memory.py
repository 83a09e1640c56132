"""Commands that read memory."""

from typing import Annotated

import typer

from turnkeep.cli.terminal import AsJson, User, errors, out, print_json, print_table, service
from turnkeep.transport import user_path

app = typer.Typer(rich_help_panel="Memory")


@app.command()
def recall(
    query: str,
    user: User,
    k: Annotated[int, typer.Option("-k", "--k", help="How many items.")] = 10,
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind; can be repeated.")] = None,
    channel: Annotated[str | None, typer.Option(help="Searched with _global; * for all.")] = None,
    as_of: Annotated[str | None, typer.Option(help="What was true then (ISO 8601).")] = None,
    known_at: Annotated[str | None, typer.Option(help="What the system knew then (ISO 8601).")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each score by signal.")] = False,
    as_json: AsJson = False,
) -> None:
    """Recall what is remembered on a question."""
    options = {"k": k, "kinds": kind, "channel": channel, "as_of": as_of, "known_at": known_at, "explain": explain}
    request = {"query": query} | {name: value for name, value in options.items() if value is not None}
    found = service().call("POST", user_path(user, "/recall"), request)
    if as_json:
        print_json(found)
        return
    if found["degraded"]:
        errors.print(f"Answered without {', '.join(found['degraded'])}.")
    if not found["items"]:
        out.print("Nothing relevant is remembered.")
        return
    rows = [
        [f"{item['score']:.2f}", item["kind"], (item["at"] or "")[:10], item["status"], item["text"]]
        + [", ".join(f"{name} {part:+.2f}" for name, part in (item["signals"] or {}).items())] * explain
        for item in found["items"]
    ]
    print_table(["score", "kind", "date", "status", "text"] + ["signals"] * explain, rows)
