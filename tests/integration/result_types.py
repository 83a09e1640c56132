"""Checks what Postgres returns against the types that `queries/*.py` declare, which mypy takes on trust."""

from collections.abc import Callable, Iterator
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.statements import Statement

Check = Callable[[Any], Iterator[str]]
"""Yields what is wrong with a value."""

_NAMES = {
    statement: f"{module}.{name}"
    for module in queries.__all__
    for name, statement in vars(getattr(queries, module)).items()
    if isinstance(statement, Statement)
}


def find_mismatches(query, results) -> set[str]:
    """Return a line for each way in which a query's results differ from its declared type."""
    (declared,) = get_args(query.__orig_class__)
    check = _make_check(declared)
    return {f"{_NAMES.get(query, query.sql)}{problem}" for result in results for problem in check(result)}


@cache
def _make_check(declared) -> Check:
    """Nothing is converted: a bool is no int, and an int is no float."""
    if is_typeddict(declared):
        return _make_row_check(declared)
    origin, arguments = get_origin(declared), get_args(declared)
    if origin in (Union, UnionType):
        return _make_union_check([_make_check(option) for option in arguments])

    def check(value):
        if declared is Any:
            return
        if origin is Literal:
            if value not in arguments:
                yield f" is {value!r}, not one of {arguments}"
        elif type(value) is not (origin or declared):
            yield f" is {type(value).__name__}, not {declared}"
        elif origin is list:
            for item in value:
                yield from (f"[]{problem}" for problem in _make_check(arguments[0])(item))
        elif origin is dict:
            for item in value.values():
                yield from (f"{{}}{problem}" for problem in _make_check(arguments[1])(item))

    return check


def _make_union_check(options: list[Check]) -> Check:
    def check(value):
        problems = [list(option(value)) for option in options]
        if all(problems):
            yield from problems[0]

    return check


def _make_row_check(declared) -> Check:
    columns = {name: _make_check(column) for name, column in get_type_hints(declared).items()}

    def check(row):
        if not isinstance(row, dict):
            yield f" is {type(row).__name__}, not {declared.__name__}"
            return
        for name in declared.__required_keys__ - row.keys():
            yield f".{name} is missing"
        for name, value in row.items():
            if name not in columns:
                yield f".{name} is not declared in {declared.__name__}"
                continue
            for problem in columns[name](value):
                yield f".{name}{problem}"

    return check
