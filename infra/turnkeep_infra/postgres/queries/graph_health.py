"""The queries in graph_health.sql, and what each returns."""

from datetime import datetime
from typing import Literal, TypedDict

from turnkeep_infra.postgres.statements import Command, Query, load_sql


class ExpectedNodeRow(TypedDict):
    kind: Literal["fact", "entity", "turn"]
    id: str
    text: str
    """Empty unless it is a fact."""
    state: str


class HourlyHealthRow(TypedDict):
    hour: datetime
    users: int
    orphans: int
    missing: int
    surplus: int
    drifted: int


_SQL = load_sql(__file__)

expected_nodes = Query[ExpectedNodeRow](_SQL["expected_nodes"])
record = Command(_SQL["record"])
trend = Query[HourlyHealthRow](_SQL["trend"])
