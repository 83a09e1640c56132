"""The queries in transcripts.sql, and what each returns."""

from turnkeep_infra.postgres.json_values import JsonObject
from turnkeep_infra.postgres.statements import Column, Command, load_sql

_SQL = load_sql(__file__)

load = Column[JsonObject](_SQL["load"])
save = Command(_SQL["save"])
