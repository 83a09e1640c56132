"""Commands for the local stack."""

import shlex
import signal
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from turnkeep.cli.terminal import AsJson, errors, out, print_json, print_replies, print_table
from turnkeep_infra.stack.home import Home, load_settings, read_environment
from turnkeep_schemas.errors import SetupError

app = typer.Typer(rich_help_panel="The local stack")


def _report(step: str) -> None:
    errors.print(f"{step} ...")


def _interrupt(*_: Any) -> None:
    raise KeyboardInterrupt


@app.command("up")
def start_stack(
    detach: Annotated[bool, typer.Option("--detach", "-d", help="Return once it is ready.")] = False,
) -> None:
    """Install what is missing and start the whole system. Ctrl-C stops it."""
    from turnkeep_infra.stack.lifecycle import Stack

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _interrupt)
    stack = Stack(read_environment(), _report)
    started = stack.up()
    try:
        _announce(stack.home, started)
        while started and not detach and stack.supervisor.process("supervisor"):
            time.sleep(0.5)
    except KeyboardInterrupt:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        stack.down()
        errors.print("Turnkeep is down.")


def _announce(home: Home, started: bool) -> None:
    from urllib.parse import urlsplit

    def without_password(setting: str) -> str:
        url = urlsplit(state.addresses.get(setting, ""))
        return url._replace(netloc=url.netloc.rpartition("@")[2], query="").geturl() if url.scheme else "not shown"

    state = home.load()
    out.print("Turnkeep is up." if started else "Turnkeep is up already.")
    places = {
        "API": f"{state.addresses['url']}  (docs at /docs)",
        "Flower": without_password("flower_url"),
        "Postgres": without_password("postgres_url"),
        "Redis": without_password("redis_url"),
        "Neo4j": without_password("neo4j_url") if "neo4j" not in state.problems else "not running",
        "Data": str(home.path),
    }
    for name, place in places.items():
        out.print(f"  {name:9}{place}", soft_wrap=True)
    out.print('The API key and the passwords: eval "$(turnkeep env)"')
    for problem in state.problems.values():
        errors.print(problem, soft_wrap=True)


@app.command("down")
def stop_stack() -> None:
    """Stop the whole system. Its data stays."""
    from turnkeep_infra.stack.supervisor import Supervisor

    stopped = Supervisor(Home(read_environment())).stop()
    out.print("Turnkeep is down." if stopped else "Turnkeep was not running.")


@app.command("env")
def print_environment() -> None:
    """Print the addresses, the API key and the passwords as `export` lines."""
    home = Home(read_environment())
    if not home.load().addresses:
        raise SetupError(f"No stack has been started in {home.path}. Run `turnkeep up`.")
    for name, value in home.exports().items():
        print(f"export {name}={shlex.quote(value)}")


@app.command("status")
def show_status(as_json: AsJson = False) -> None:
    """Show health and backlog. Exits non-zero unless everything runs."""
    from turnkeep_services.operations import status as system

    report = system.report_status(load_settings())
    if as_json:
        print_json(report.model_dump(mode="json"))
    else:
        if report.processes:
            print_table(
                ("process", "pid", "state"), ((p.name, p.pid, "running" if p.pid else "down") for p in report.processes)
            )
        if backlog := report.backlog:
            out.print(
                f"\nPending: {backlog.pending} (oldest {backlog.oldest_pending_seconds:.0f} s)."
                f" Waiting for the graph: {backlog.graph_pending}. Dead letters: {backlog.failed}."
            )
            if backlog.failed:
                out.print("List them with `turnkeep dead-letters`, then replay or drop each.")
        if report.embedder:
            out.print(f"Embedder: {report.embedder.name}.")
        for check in report.checks:
            if not check.ok:
                out.print(f"{check.name}: {check.detail}", soft_wrap=True)
        out.print("All is running." if report.ok else "Not all is running.")
    raise typer.Exit(0 if report.ok else 1)


@app.command("doctor")
def examine_system(as_json: AsJson = False) -> None:
    """Try every store and endpoint in the settings, and say how to mend what is wrong. Exits 1 on a failure."""
    from turnkeep_services.operations import doctor

    findings = doctor.examine_system(load_settings())
    if as_json:
        print_replies(findings)
    else:
        print_table(("part", "result", "detail"), ((found.part, found.level, found.detail) for found in findings))
    raise typer.Exit(any(found.level == "failure" for found in findings))


@app.command("backup")
def save_backup(file: Path) -> None:
    """Save every user's memory, the keys and the audit trail to one file, while the system runs."""
    from turnkeep_services.operations import backups

    backups.back_up(load_settings(), file, _report)
    out.print(f"Saved to {file}.", soft_wrap=True)


@app.command("restore")
def restore_backup(file: Path) -> None:
    """Restore a backup into a new TURNKEEP_HOME, or into an empty database."""
    from turnkeep_services.operations import backups

    backups.restore(read_environment(), file, _report)
    out.print("Restored. After `turnkeep up`, the graph is written again.")


@app.command("demo")
def run_demo() -> None:
    """Start the system if need be, publish a few conversations, and show what it makes of them."""
    from turnkeep.demo import show

    if not load_settings().url or Home(read_environment()).load().addresses:
        start_stack(detach=True)
    show.run_demo(load_settings())
