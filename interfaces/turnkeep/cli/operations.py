"""Commands for operators."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from turnkeep.cli.terminal import (
    AnyUser,
    AsJson,
    format_time,
    open_client,
    out,
    print_replies,
    print_reply,
    print_table,
    show_progress,
    wait_for_backlog,
)

if TYPE_CHECKING:
    from turnkeep import Job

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
    client = open_client()
    if user is None:
        latest = client.list_all_audit(limit=limit, newest_first=True, **filters)
    else:
        latest = client.list_audit(user, limit=limit, newest_first=True, **filters)
    entries = latest.items[::-1]
    if as_json:
        print_replies(entries)
        return
    rows = []
    for entry in entries:
        short_id = str(entry.fact or entry.entity or "")[:8]
        rows.append((format_time(entry.at), entry.user, entry.action, entry.turn, short_id, entry.door, entry.reason))
    print_table(("at", "user", "action", "turn", "fact or entity", "door", "reason"), rows)


def _describe_outcome(job: "Job") -> str:
    if job.ok is None:
        return "running" if job.started_at else ""
    if not job.ok:
        return f"failed: {job.error}"
    counts = ", ".join(f"{name} {count}" for name, count in job.result.items())
    return f"ok: {counts or 'nothing to do'}"


def _print_jobs(found: "list[Job]") -> None:
    rows = (
        (job.name, f"{job.every_seconds / 60:g} min", format_time(job.started_at) or "never", _describe_outcome(job))
        for job in found
    )
    print_table(("job", "every", "last run", "result"), rows)


@jobs.callback()
def list_jobs(context: typer.Context, as_json: AsJson = False) -> None:
    """List the scheduled jobs, each with its last run and result."""
    if context.invoked_subcommand:
        return
    found = open_client().list_jobs().items
    if as_json:
        print_replies(found)
    else:
        _print_jobs(found)


@jobs.command("run")
def run_job(
    name: str,
    user: AnyUser = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what it would do.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a job now."""
    job = open_client().run_job(name, dry_run=dry_run, user=user)
    if as_json:
        print_reply(job)
    else:
        _print_jobs([job])
    raise typer.Exit(0 if job.ok else 1)


@graph.command("rebuild")
def rebuild_graph(user: AnyUser = None) -> None:
    """Wipe the graph and write it again from Postgres."""
    client = open_client()
    queued = client.rebuild_graph(user=user).queued
    wait_for_backlog(client, [user], "graph_pending", "Rebuilding")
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
    client = open_client()
    if user is None:
        queued = client.reprocess_all_turns().queued
    else:
        queued = client.reprocess_turns(user, conversation=conversation).queued
    if wait:
        wait_for_backlog(client, [user], "pending", "Reprocessing")
    out.print(f"{queued} turns {'were reprocessed' if wait else 'are queued'}.")


@app.command("reembed")
def reembed_items(user: AnyUser = None) -> None:
    """Make vectors with the embedder that the service now has. It can be stopped and run again."""
    client = open_client()
    done = 0
    with show_progress("Embedding") as show:
        while True:
            step = client.reembed(user=user)
            done += step.embedded
            show(done, done + step.left)
            if not step.left:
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
    client = open_client()
    found = client.edit_settings(**values) if values else client.list_settings()
    if as_json:
        print_replies(found.items)
    else:
        rows = ((setting.name, setting.value, setting.configured if setting.changed else "") for setting in found.items)
        print_table(("setting", "value", "changed from"), rows)
