"""The queries in concepts.sql, and what each returns."""

from typing import Literal, TypedDict
from uuid import UUID

from pgvector import Vector

from turnkeep_infra.postgres.statements import Command, Query, load_sql


class ClusterCandidateRow(TypedDict):
    kind: Literal["fact", "section"]
    key: UUID
    id: str
    text: str
    embedded: UUID
    turn_id: UUID
    vector: Vector


class ConceptMemberRow(TypedDict):
    name: str
    fact_id: UUID | None
    turn_id: UUID | None


_SQL = load_sql(__file__)

without_concept = Query[ClusterCandidateRow](_SQL["without_concept"])
members = Query[ConceptMemberRow](_SQL["members"])
add_members = Command(_SQL["add_members"])
