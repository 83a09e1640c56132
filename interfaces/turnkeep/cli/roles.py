"""Commands that run one part of the system in the foreground."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from turnkeep.cli.terminal import out
from turnkeep_infra import logs
from turnkeep_infra.stack.home import load_settings
from turnkeep_schemas.errors import InvalidInput

if TYPE_CHECKING:
    from turnkeep_services.core.runtime import Runtime

app = typer.Typer(rich_help_panel="One role at a time")


def _runtime() -> "Runtime":
    from turnkeep_services.core.runtime import Runtime

    settings = load_settings()
    logs.configure(settings.log_level)
    return Runtime(settings)


@app.command("migrate")
def migrate_database() -> None:
    """Bring the database's schema up to date."""
    from turnkeep_infra.postgres.migrate import migrate

    runtime = _runtime()
    applied = migrate(runtime.required("postgres_url"), runtime.settings.postgres_schema)
    out.print(f"Applied {', '.join(applied)}." if applied else "The schema is up to date.")


@app.command("install")
def install_models() -> None:
    """Download the parser and the embedding model now, in place of on first use."""
    runtime = _runtime()
    _ = runtime.parser, runtime.clause_model, runtime.embedder
    out.print("The models are installed.")


@app.command("serve")
def run_api(port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: TURNKEEP_PORT.")] = None) -> None:
    """Run the API."""
    from turnkeep.api import app as api

    api.serve_api(_runtime(), port)


@app.command("mcp")
def run_mcp_server(
    user: Annotated[
        str | None, typer.Option("--user", "-u", help="Whose memory, when a tool call names no one.")
    ] = None,
    transcripts: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="Chat files to offer; can be repeated. Default: Claude Code's."),
    ] = None,
) -> None:
    """Run the MCP server on standard input and output. It talks to the API."""
    import asyncio

    from turnkeep.mcp import over_stdio

    logs.configure("WARNING")
    asyncio.run(over_stdio.serve_mcp(user, transcripts or []))


@app.command("consume")
def run_consumer() -> None:
    """Run the stream consumer, which also sweeps for stranded work."""
    from turnkeep_workers import consumer

    runtime = _runtime()
    _ = runtime.db, runtime.stream
    consumer.run(runtime)


@app.command("worker")
def run_worker(
    queues: Annotated[str | None, typer.Option(help="Comma-separated. Default: all.")] = None,
    processes: Annotated[int, typer.Option(min=1, help="Tasks that run at once.")] = 1,
    name: Annotated[str | None, typer.Option(help="Its name in Flower.")] = None,
) -> None:
    """Run a Celery worker for some of the queues: extract, consolidate, summarize, project, upkeep."""
    from turnkeep_infra.queues import QUEUES
    from turnkeep_workers import launch

    chosen = [queue.strip() for queue in queues.split(",")] if queues else list(QUEUES)
    if unknown := set(chosen) - set(QUEUES):
        raise InvalidInput.at("--queues", f"there is no queue {min(unknown)!r}; the queues are {', '.join(QUEUES)}")
    launch.worker(chosen, processes, name or f"worker-{os.getpid()}")


@app.command("beat")
def run_beat() -> None:
    """Run Celery beat, which starts the scheduled jobs. Run only one."""
    from turnkeep_workers import launch

    launch.beat()


@app.command("flower")
def run_flower() -> None:
    """Run Flower, behind the user and password in TURNKEEP_FLOWER_URL."""
    from turnkeep_workers import launch

    launch.flower(load_settings())
