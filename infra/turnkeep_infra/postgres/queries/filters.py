"""The queries in filters.sql, and what each returns."""

from uuid import UUID

from turnkeep_infra.postgres.statements import Column, load_sql

_SQL = load_sql(__file__)

all_turns = Column[UUID](_SQL["all_turns"])
among = Column[UUID](_SQL["among"])
