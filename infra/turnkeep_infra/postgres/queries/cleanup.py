"""The queries in cleanup.sql, and what each returns."""

from uuid import UUID

from turnkeep_infra.postgres.statements import Column, load_sql

_SQL = load_sql(__file__)

archive_conversations = Column[UUID](_SQL["archive_conversations"])
unmentioned_assignments = Column[UUID](_SQL["unmentioned_assignments"])
delete_empty_entities = Column[UUID](_SQL["delete_empty_entities"])
