"""Runs a caller's own Cypher: reading only, within a time limit, and never outside the graph."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import neo4j
from neo4j.exceptions import Neo4jError
from neo4j.graph import Node, Path, Relationship

from turnkeep_infra.graph.store import Graph
from turnkeep_schemas.errors import Forbidden, InvalidInput
from turnkeep_schemas.thinking import CypherRequest, CypherResult

# READ mode stops writes, but not these.
_REFUSED_OPERATORS = ("Terminate", "Show", "LoadCSV", "ProcedureCall", "Administration")
# Plug-ins on a Neo4j of one's own have functions that run other queries or call out.
_PLUG_INS = re.compile(r"\b(?:apoc|genai|gds|ai)`?\.[\w.`]+\(", re.IGNORECASE)
_UNKNOWN = {"01N50": "label", "01N51": "relationship type"}


def run(graph: Graph, request: CypherRequest) -> CypherResult:
    late = InvalidInput.at("query", f"it passed the time limit of {request.seconds:g} s")

    def work() -> CypherResult:
        with graph.session(neo4j.READ_ACCESS, notifications_min_severity="INFORMATION") as session:
            try:
                plan = session.run(f"EXPLAIN {request.query}", request.parameters).consume()
                _check(plan)
                with session.begin_transaction(timeout=request.seconds) as tx:
                    result = tx.run(request.query, request.parameters)
                    rows = [list(map(_plain, record)) for record in islice(result, request.limit + 1)]
                    return CypherResult(
                        columns=list(result.keys()),
                        rows=rows[: request.limit],
                        truncated=len(rows) > request.limit,
                        warnings=list(_warnings(plan)),
                    )
            except Neo4jError as error:
                if "Transaction.T" in (error.code or ""):
                    raise late from None
                if error.is_retryable() and "Memory" not in (error.code or ""):
                    raise
                raise InvalidInput.at("query", (error.message or "").replace("EXPLAIN ", "", 1)) from None
            except (OverflowError, UnicodeError, TypeError):
                raise InvalidInput.at("parameters", "hold a value that Neo4j has no type for") from None

    try:
        return graph.callers.submit(work).result(request.seconds + 2)
    except TimeoutError:
        raise late from None


def _operators(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _operators(child)


def _check(explained: neo4j.ResultSummary) -> None:
    if explained.query_type != "r" or not explained.plan:
        raise Forbidden(
            "Only reading is allowed. The graph is rebuilt from Postgres, so repair it through the other routes."
        )
    for operator in _operators(explained.plan):
        details = str(operator.get("args", {}).get("Details", ""))
        if operator["operatorType"].startswith(_REFUSED_OPERATORS) or _PLUG_INS.search(details):
            raise Forbidden("Procedures, plug-ins, LOAD CSV, SHOW and TERMINATE are not allowed.")


def _warnings(explained: neo4j.ResultSummary) -> Iterator[str]:
    for status in explained.gql_status_objects:
        if kind := _UNKNOWN.get(status.gql_status):
            name = re.search(r"`([^`]*)`", status.status_description)
            yield f"The graph has no {kind} {name[1]}." if name else status.status_description


def _plain(value: Any) -> Any:
    if isinstance(value, Node):
        return {"labels": sorted(value.labels), "properties": _plain(dict(value))}
    if isinstance(value, Relationship):
        return {"type": value.type, "properties": _plain(dict(value))}
    if isinstance(value, Path):
        return {"nodes": _plain(list(value.nodes)), "relationships": _plain(list(value.relationships))}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return value if value is None or isinstance(value, str | int | float) else str(value)
