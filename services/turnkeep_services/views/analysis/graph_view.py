"""A part of a user's graph that is small enough to draw, and an admin's own Cypher."""

from collections import Counter

from turnkeep_infra.graph import guarded
from turnkeep_schemas import ids
from turnkeep_schemas.errors import NotFound
from turnkeep_schemas.thinking import CypherRequest, CypherResult, GraphEdge, GraphNode, GraphQuery, GraphView
from turnkeep_services.core.audit import Origin, Trail
from turnkeep_services.core.masking import masked
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.views.analysis import steps
from turnkeep_services.views.profiles import name_search


@masked
def get_graph(runtime: Runtime, name: str, query: GraphQuery, origin: Origin) -> GraphView:
    user = ids.user_id(name)
    with read_view(runtime, name, query.channel, origin, "graph") as tx:
        rows = [
            row
            for row in name_search.in_view(tx, query.channel)
            if row["in_view"] and (query.with_trashed or not row["trashed"])
        ]
    sought = (query.search or "").casefold()
    matching = (
        {row["id"] for row in name_search.find_matches(sought, rows)}
        | {r["id"] for r in rows if sought in r["name"].casefold()}
        if sought
        else set()
    )
    if query.around:
        if all(row["id"] != query.around for row in rows):
            raise NotFound("This user has no such entity in that view.")
        near = {
            step.end for step in steps.beside(runtime, user, [query.around], query.channel, trashed=query.with_trashed)
        }
        rows = [row for row in rows if row["id"] in near | matching or row["id"] == query.around]
    wanted = matching | {query.around}
    fitting = [
        row for row in rows if not query.type or row["base_type"] in query.type or row["id"] in wanted or row["is_user"]
    ]
    # The trash has no facts to rank by, so it would never make the cut.
    fitting.sort(key=lambda row: not row["trashed"])
    fitting.sort(key=lambda row: (row["id"] != query.around, row["name"].casefold() != sought, row["id"] not in wanted))
    shown = fitting[: query.limit]
    edges = (
        steps.beside(runtime, user, [row["id"] for row in shown], query.channel, True, query.with_trashed)
        if shown
        else []
    )
    return GraphView(
        nodes=[
            GraphNode.model_validate(
                {
                    **row,
                    "relationship": name_search.relationship(row),
                    "matches": row["id"] in matching,
                    "trashed": row["is_itself_trashed"],
                }
            )
            for row in shown
        ],
        edges=[
            GraphEdge(
                source=start,
                target=end,
                relation=fact["relation"] if fact["object_id"] == end else "",
                fact=fact["id"],
                text=fact["text"],
                trashed=fact["status"] == "trashed",
            )
            for start, end, fact in edges
        ],
        types=Counter(row["base_type"] for row in rows),
        total=len(fitting),
    )


def run_cypher(runtime: Runtime, request: CypherRequest, origin: Origin) -> CypherResult:
    """It can read every user's memory, so it is audited like a change."""
    result = guarded.run(runtime.graph, request)
    trail = Trail(runtime, None, origin)
    trail.add("cypher", rows=len(result.rows))
    with runtime.db.autocommit() as tx:
        trail.write(tx)
    return result
