"""A home's processes beside the system's health. It works while any of them is down."""

from contextlib import suppress

import httpx
from pydantic import ValidationError

from turnkeep_infra.stack.home import Home
from turnkeep_infra.stack.supervisor import NAME, Supervisor
from turnkeep_schemas.operations import Check, Health, Process, Status
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.operations import health

_API_SECONDS = 8


def report_status(settings: Settings) -> Status:
    home = Home(settings)
    state = home.load()
    running = Supervisor(home).processes() if state.addresses else {}
    processes = [Process(name=name, pid=process.pid if process else None) for name, process in running.items()]
    if not settings.postgres_url or (running and not any(running.values())):
        down = Check(name="turnkeep", ok=False, detail="It is not running. Start it with `turnkeep up`.")
        return Status(ok=False, checks=[down], backlog=None, processes=processes)
    runtime = Runtime(settings)
    try:
        # Loading a model would take longer than all the rest; the API is asked about it.
        found = health.check_health(runtime, with_embedder=False)
    finally:
        runtime.close()
    checks = [c.model_copy(update={"detail": state.problems.get(c.name, c.detail)}) for c in found.checks]
    checks = [check for check in checks if check.name != "connections"] + _ask_the_api(settings)
    for name, process in running.items():
        if not process:
            advice = "Run `turnkeep up` again." if name == NAME else f"See {home.log(name)}"
            checks.append(Check(name=name, ok=False, detail=f"The process is down. {advice}"))
    return Status(
        ok=all(check.ok for check in checks),
        checks=checks,
        backlog=found.backlog,
        embedder=found.embedder,
        processes=processes,
    )


def _ask_the_api(settings: Settings) -> list[Check]:
    """Get the checks that only the API's process can make: of its own connections, and of the embedder."""
    with suppress(httpx.HTTPError, ValidationError):
        reply = httpx.get(f"{settings.url}/health", timeout=_API_SECONDS, trust_env=False)
        checks = Health.model_validate_json(reply.content).checks
        return [check for check in checks if check.name in ("connections", "embedder")]
    return []
