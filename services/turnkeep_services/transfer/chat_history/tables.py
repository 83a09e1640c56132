"""The rows of a CSV file, with any of the usual separators and under any title."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, NamedTuple

from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.turns import MAX_CONTENT_CHARS
from turnkeep_services.intake import parsing
from turnkeep_services.transfer.chat_history import plain_turns
from turnkeep_services.transfer.chat_history.json_values import NOT_UTF8, UNDECODED, Value
from turnkeep_services.transfer.chat_history.records import Fields

_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 30


class Header(NamedTuple):
    known: int
    line: int
    separator: str
    cells: list[str]


def find_header(beginning: str) -> Header | None:
    """The first of the lines that name the most of a turn's fields, its content among them."""
    found = []
    for number, line in enumerate(islice(io.StringIO(beginning), _MOST_TITLE_ROWS), 1):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
                if "content" in (fields := plain_turns.field_names(cells).values()):
                    found.append(Header(len(fields), number, separator, cells))
    return max(found, key=lambda header: header.known, default=None)


def rows(text: IO[str], header: Header) -> Iterator[Value]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CONTENT_CHARS))
    for _ in range(header.line):
        text.readline()
    reader = csv.reader(text, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        place = f"line {header.line + reader.line_num + 1}"
        try:
            cells = [cell.strip() for cell in next(reader)]
            if any(cells) and list(filter(None, cells)) != list(filter(None, header.cells)):
                yield Value(place, _fields(header, cells))
        except StopIteration:
            return
        except csv.Error as error:
            last = header.line + reader.line_num
            yield Value(place, problem=f"a quotation mark is out of place, up to line {last} ({error})")
        except InvalidInput as error:
            yield Value(place, problem=str(error))


def _fields(header: Header, cells: list[str]) -> Fields:
    """Columns that are no field of a turn go into its metadata."""
    if any(map(UNDECODED.search, cells)):
        raise InvalidInput(NOT_UTF8)
    if any(cells[len(header.cells) :]):
        raise InvalidInput(f"it has more cells than the header; put text that holds {header.separator!r} in quotes")
    names = plain_turns.field_names(header.cells)
    filled = {column: cell for column, cell in zip(header.cells, cells, strict=False) if cell}
    fields: Fields = {names[column]: cell for column, cell in filled.items() if column in names}
    others = {column: cell for column, cell in filled.items() if column and column not in names}
    # A spreadsheet keeps the day and the time of day in two columns.
    clock = next((column for column in others if column.casefold() == "time"), None)
    if clock and ("at" not in fields or re.match(r"\d{1,2}:\d\d", others[clock])):
        fields["at"] = f"{fields.get('at', '')} {others.pop(clock)}".strip()
    for name in {"metadata", "tools"} & fields.keys():
        try:
            fields[name] = parsing.parse_json(fields[name])
        except InvalidInput as error:
            raise InvalidInput.at(name, str(error)) from None
    return {"metadata": others} | fields
