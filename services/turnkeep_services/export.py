"""All that is held on a user, as one JSON envelope without vectors."""

from typing import Any

from turnkeep_infra.postgres.database import QUERIES
from turnkeep_schemas import ids
from turnkeep_services.runtime import Runtime

VERSION = 1
SECTIONS = [name.removeprefix("export.") for name in QUERIES if name.startswith("export.")]


def export(runtime: Runtime, name: str) -> dict[str, Any]:
    with runtime.db.snapshot(user=ids.user_id(name)) as tx:
        sections = {section: tx.rows(f"export.{section}") for section in SECTIONS}
    return {"format": "turnkeep", "version": VERSION, "user": name, **sections}
