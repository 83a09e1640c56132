"""Backing up a whole system, and bringing it back. Postgres is the record, so it alone is saved."""

from functools import partial
from pathlib import Path

from turnkeep_infra.postgres import dumps, queries
from turnkeep_infra.stack import installs, local_postgres
from turnkeep_infra.stack.lifecycle import Stack
from turnkeep_infra.stack.supervisor import NAME
from turnkeep_schemas.errors import Conflict
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.pipeline.projection import project


def back_up(settings: Settings, file: Path, report: installs.Report) -> None:
    url = Runtime(settings).required("postgres_url")
    dumps.dump(local_postgres.installed(settings, report) / "bin", url, file, settings.postgres_schema)


def restore(settings: Settings, file: Path, report: installs.Report) -> None:
    """Leaves the system stopped, with its graph queued to be written again."""
    dumps.check(file)
    stack = Stack(settings, report)
    if stack.supervisor.process(NAME):
        raise Conflict("This home is running. Restore into a new TURNKEEP_HOME.")
    programs = local_postgres.installed(settings, report) / "bin"
    load = partial(dumps.restore, programs, file=file, schema=settings.postgres_schema)
    stack.up(stores_only=True, before_migrating=load)
    runtime = Runtime(stack.settings())
    try:
        with runtime.db.autocommit() as tx:
            tx.run(queries.users.mark_all_redis_stale)
        project.rebuild(runtime, None, Origin("cli", "restore"))
    finally:
        runtime.close()
        stack.down()
