import re
from pathlib import Path
from typing import Literal, TypedDict
from uuid import UUID, uuid4

import pytest

from tests.integration.result_types import find_mismatches
from turnkeep_infra import named_queries
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.statements import Query, Statement
from turnkeep_schemas.envelope import SECTIONS

ROOT = Path(__file__).parents[2]
SQL_FILES = {file.stem: file for file in Path(queries.__file__).parent.glob("*.sql")}
# The export looks its statements up by section.
NAMED_ONE_BY_ONE = sorted(SQL_FILES.keys() - {"envelope_export"})


def test_each_sql_file_has_its_module():
    assert sorted(SQL_FILES) == sorted(queries.__all__)


@pytest.mark.parametrize("module", NAMED_ONE_BY_ONE)
def test_each_statement_has_the_same_name_in_python(module):
    members = vars(getattr(queries, module))
    named = {name: member.sql for name, member in members.items() if isinstance(member, Statement)}
    assert named == named_queries.read_file(SQL_FILES[module])


def test_each_statement_is_used():
    files = [file for package in ("infra", "services") for file in (ROOT / package).rglob("*.py")]
    used = {name for file in files for name in re.findall(r"\bqueries\.(\w+\.\w+)", file.read_text("utf-8"))}
    written = {f"{module}.{name}" for module in NAMED_ONE_BY_ONE for name in named_queries.read_file(SQL_FILES[module])}
    assert written - used == set()


def test_the_export_has_a_statement_for_each_section():
    assert set(queries.envelope_export.by_section) == set(SECTIONS)


class SampleRow(TypedDict):
    id: UUID
    kind: Literal["fact", "turn"]
    counts: list[int] | None


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"kind": "fact", "counts": [1]}, set()),
        ({"kind": "turn", "counts": None}, set()),
        ({"kind": "fact"}, {"sample.counts is missing"}),
        ({"kind": "fact", "counts": [], "more": 1}, {"sample.more is not declared in SampleRow"}),
        ({"kind": None, "counts": []}, {"sample.kind is None, not one of ('fact', 'turn')"}),
        ({"kind": "fact", "counts": [True]}, {"sample.counts[] is bool, not <class 'int'>"}),
    ],
)
def test_a_row_that_differs_from_its_declared_type_is_noticed(columns, expected):
    assert find_mismatches(Query[SampleRow]("sample"), [{"id": uuid4(), **columns}]) == expected
