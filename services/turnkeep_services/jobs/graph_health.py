"""The hourly graph pass: compares Neo4j with Postgres, keeps the counts as a trend, and repairs."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.graph_health import ExpectedNodeRow
from turnkeep_schemas.operations import GraphHealth
from turnkeep_services.core.audit import WORKER
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.pipeline.projection import project


def check_graph(runtime: Runtime, user: UUID, dry_run: bool) -> dict[str, int]:
    with runtime.db.snapshot(user=user) as tx:
        version, waiting = tx.row(queries.users.get)["version"], tx.rows(queries.graph.due, limit=1)
        wanted = {
            (row["kind"], row["id"]): _mask_state(row)
            for row in ([] if waiting else tx.rows(queries.graph_health.expected_nodes))
        }
    # Ahead of Postgres, as after a restore, the graph refuses every write until it is rebuilt.
    ahead = any(row["version"] > version for row in runtime.graph.read("read.fence", user=str(user)))
    nodes = [] if waiting else runtime.graph.read("read.fingerprints", 60, user=str(user))
    with runtime.db.autocommit(user=user) as tx:
        if tx.row(queries.users.get)["version"] != version or (waiting and not ahead):
            return {"busy": 1}
    found = {(n["kind"], n["id"]): "|".join(map(str, n["state"])) for n in nodes if n["kind"] != "other"}
    counts = {
        "orphans": sum(node["orphan"] for node in nodes),
        "missing": len(wanted.keys() - found.keys()),
        "surplus": len(found.keys() - wanted.keys()),
        "drifted": sum(found[key] != state for key, state in wanted.items() if key in found) + ahead,
    }
    if not dry_run:
        with runtime.db.autocommit() as tx:
            tx.run(queries.graph_health.record, **counts)
        # A lost node takes its neighbours' edges along, so the user's whole graph is written again.
        if any(counts.values()):
            project.rebuild(runtime, user, WORKER)
    return counts


def _mask_state(row: ExpectedNodeRow) -> str:
    """A fact's state starts with its text, whose secrets are masked in the graph."""
    if row["kind"] != "fact":
        return row["state"]
    return mask_secrets(row["text"]) + row["state"].removeprefix(row["text"])


def list_trend(runtime: Runtime) -> list[GraphHealth]:
    with runtime.db.autocommit() as tx:
        return [GraphHealth.model_validate(row) for row in tx.rows(queries.graph_health.trend)]
