"""Starts Celery's own programs with Turnkeep's app."""

import os
import tempfile
from urllib.parse import unquote, urlsplit

from turnkeep_schemas.errors import SetupError
from turnkeep_schemas.settings import Settings


def _celery(*arguments: str, niceness: int = 0) -> None:
    # Celery warns about root for fear of pickled messages; this app only accepts JSON.
    os.environ.setdefault("C_FORCE_ROOT", "1")
    from turnkeep_workers.app import app, runtime

    runtime.required("redis_url")
    # Only now: on a busy machine, a process that gave way while it imported would take many times as long to start.
    os.nice(niceness)
    app.start(["--quiet", *arguments])


def worker(queues: list[str], processes: int, name: str) -> None:
    # On a shared machine, a recall that someone waits for goes before a backlog, and new facts go before the graph.
    niceness = 10 if set(queues) <= {"project", "upkeep"} else 2
    options = [f"--queues={','.join(queues)}", f"--concurrency={processes}", f"--hostname={name}@%h"]
    options += ["--pool=prefork", "--without-gossip", "--without-mingle", "--heartbeat-interval=5"]
    _celery("worker", *options, niceness=niceness)


def beat() -> None:
    # When each job last ran is in Postgres, so beat's own file need not outlive it.
    with tempfile.TemporaryDirectory(prefix="turnkeep-beat-") as folder:
        _celery("beat", f"--schedule={folder}/schedule")


def flower(settings: Settings) -> None:
    url = urlsplit(settings.flower_url or "")
    if not url.username or not url.password:
        raise SetupError("Flower needs a password: set TURNKEEP_FLOWER_URL to http://USER:PASSWORD@HOST:PORT.")
    # In the environment, since anyone on the machine can read a command line.
    os.environ["FLOWER_BASIC_AUTH"] = f"{unquote(url.username)}:{unquote(url.password)}"
    _celery("flower", f"--address={settings.host}", f"--port={url.port or 5555}", "--logging=warning")
