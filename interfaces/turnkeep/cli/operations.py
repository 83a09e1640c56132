"""Commands for operators."""

import json
from contextlib import suppress
from typing import Annotated, Any

import typer

from turnkeep.cli.terminal import (
    AnyUser,
    AsJson,
    format_time,
    out,
    print_json,
    print_table,
    service,
    show_progress,
    wait_for_backlog,
)
from turnkeep.transport import quote_segment, user_path

app = typer.Typer(rich_help_panel="Operations")
jobs = typer.Typer(invoke_without_command=True)
graph = typer.Typer(no_args_is_help=True, help="Look after the Neo4j graph.")
app.add_typer(jobs, name="jobs")
app.add_typer(graph, name="graph")


@app.command("audit")
def show_audit(
    user: AnyUser = None,
    conversation: Annotated[str | None, typer.Option(help="Only this conversation of the user.")] = None,
    fact: Annotated[str | None, typer.Option(help="Only this fact, by id.")] = None,
    action: Annotated[str | None, typer.Option(help="Such as fact.superseded.")] = None,
    since: Annotated[str | None, typer.Option(help="ISO 8601.")] = None,
    until: Annotated[str | None, typer.Option(help="ISO 8601.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="Show the latest this many.")] = 100,
    as_json: AsJson = False,
) -> None:
    """Show the audit trail."""
    filters = {"conversation": conversation, "fact": fact, "action": action, "since": since, "until": until}
    entries = service().call("GET", user_path(user, "/audit"), limit=limit, newest_first=True, **filters)["items"][::-1]
    if as_json:
        print_json(entries)
        return
    rows = (
        (
            format_time(e["at"]),
            e["user"],
            e["action"],
            e["turn"],
            (e["fact"] or e["entity"] or "")[:8],
            e["door"],
            e["reason"],
        )
        for e in entries
    )
    print_table(("at", "user", "action", "turn", "fact or entity", "door", "reason"), rows)


def _print_jobs(found: list[dict[str, Any]]) -> None:
    def outcome(job: dict[str, Any]) -> str:
        if job["ok"] is None:
            return "running" if job["started_at"] else ""
        counts = ", ".join(f"{name} {count}" for name, count in job["result"].items())
        return f"ok: {counts or 'nothing to do'}" if job["ok"] else f"failed: {job['error']}"

    rows = (
        (j["name"], f"{j['every_seconds'] / 60:g} min", format_time(j["started_at"]) or "never", outcome(j))
        for j in found
    )
    print_table(("job", "every", "last run", "result"), rows)


@jobs.callback()
def list_jobs(context: typer.Context, as_json: AsJson = False) -> None:
    """List the scheduled jobs, each with its last run and result."""
    if not context.invoked_subcommand:
        (print_json if as_json else _print_jobs)(service().call("GET", "/v1/jobs")["items"])


@jobs.command("run")
def run_job(
    name: str,
    user: AnyUser = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what it would do.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a job now."""
    job = service().call("POST", f"/v1/jobs/{quote_segment(name)}/run", dry_run=dry_run, user=user)
    if as_json:
        print_json(job)
    else:
        _print_jobs([job])
    raise typer.Exit(0 if job["ok"] else 1)


@graph.command("rebuild")
def rebuild_graph(user: AnyUser = None) -> None:
    """Wipe the graph and write it again from Postgres."""
    api = service()
    queued = api.call("POST", "/v1/graph/rebuild", user=user)["queued"]
    wait_for_backlog(api, [user], "graph_pending", "Rebuilding")
    out.print(f"The graph is rebuilt: {queued} entities, turns and facts.")


@app.command("reprocess")
def reprocess_turns(
    user: AnyUser = None,
    conversation: Annotated[str | None, typer.Option(help="Only this conversation of the user.")] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Return once the turns are consolidated.")] = False,
) -> None:
    """Run stored turns through the current extractor."""
    if conversation and not user:
        raise typer.BadParameter("--conversation needs --user")
    api = service()
    queued = api.call("POST", user_path(user, "/reprocess"), conversation=conversation)["queued"]
    if wait:
        wait_for_backlog(api, [user], "pending", "Reprocessing")
    out.print(f"{queued} turns {'were reprocessed' if wait else 'are queued'}.")


@app.command("reembed")
def reembed_items(user: AnyUser = None) -> None:
    """Make vectors with the embedder that the service now has. It can be stopped and run again."""
    api, done = service(), 0
    with show_progress("Embedding") as show:
        while True:
            step = api.call("POST", "/v1/reembed", user=user)
            show(done := done + step["embedded"], done + step["left"])
            if not step["left"]:
                break
    out.print(f"{done} items were embedded, and none is left.")


@app.command("settings")
def show_or_edit_settings(
    changes: Annotated[
        list[str] | None, typer.Argument(help="NAME=VALUE; NAME= gives it back to the environment.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the settings that apply without a restart."""
    values: dict[str, Any] = {}
    for change in changes or []:
        name, equals, value = change.partition("=")
        if not equals:
            raise typer.BadParameter(f"write {name}=VALUE")
        values[name] = value or None
        with suppress(ValueError):
            values[name] = json.loads(value)
    found = service().call("PATCH" if values else "GET", "/v1/settings", values or None)["items"]
    if as_json:
        print_json(found)
    else:
        print_table(
            ("setting", "value", "changed from"),
            ((s["name"], s["value"], s["configured"] if s["changed"] else "") for s in found),
        )
