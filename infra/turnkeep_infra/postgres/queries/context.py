"""The queries in context.sql, and what each returns."""

from typing import TypedDict
from uuid import UUID

from turnkeep_infra.postgres.statements import Column, Query, load_sql


class SettingRow(TypedDict):
    has_memory: bool
    utc_offset: int


_SQL = load_sql(__file__)

instructions = Column[UUID](_SQL["instructions"])
appointments = Column[UUID](_SQL["appointments"])
changed_facts = Column[UUID](_SQL["changed_facts"])
last_turns = Column[UUID](_SQL["last_turns"])
setting = Query[SettingRow](_SQL["setting"])
