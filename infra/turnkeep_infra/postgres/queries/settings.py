"""The queries in settings.sql, and what each returns."""

from typing import Any, TypedDict

from turnkeep_infra.postgres.statements import Command, Query, load_sql


class SettingRow(TypedDict):
    name: str
    value: Any


_SQL = load_sql(__file__)

changed = Query[SettingRow](_SQL["changed"])
save = Command(_SQL["save"])
