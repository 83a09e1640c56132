"""SQL statements with the type of their result, so that mypy checks what callers do with it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from turnkeep_infra import named_queries

Result = TypeVar("Result", covariant=True)


@dataclass(frozen=True)
class Statement:
    sql: str


class Command(Statement):
    """Run for its effect alone."""


class Query(Statement, Generic[Result]):
    """Returns rows, each of them a `Result`."""


class Column(Statement, Generic[Result]):
    """Returns one `Result` for each row: the value of its first column."""


def load_sql(module_file: str) -> dict[str, str]:
    """The named statements in the `.sql` file beside a module."""
    return named_queries.read_file(Path(module_file).with_suffix(".sql"))
