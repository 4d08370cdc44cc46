"""Read CSV and its kin as people save them."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ordframe.arrays import Floats
from ordframe.data import arrow
from ordframe.data.dataset import Dataset
from ordframe.data.tables import numbers
from ordframe.data.tables.cells import (
    MISSING_NUMBER,
    MISSING_TEXT,
    blanked,
    coded_text,
    non_numeric_column,
)
from ordframe.data.tables.columns import (
    Column,
    assemble,
    label_column,
    number_column,
    text_column,
)
from ordframe.data.tables.csv_writer import from_text
from ordframe.data.tables.dialect import Dialect
from ordframe.data.tables.layout import Grid, find_grid
from ordframe.data.wording import at_line, excerpt
from ordframe.errors import DataError, UsageError
from ordframe.parallel import thread_map

_LARGEST_EXACT = 2.0**53
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)

Readings = dict[str, Floats]


def parse_delimited(text: str, relation: str, dialect: Dialect) -> Dataset:
    """Return the table that delimited text holds."""
    if "\0" in text:
        raise DataError("this is not a text table. Save it as CSV in UTF-8, or correct its ending.")
    if dialect.decimal not in (None, *numbers.MARKS):
        raise UsageError(f"--decimal takes . or , but not {dialect.decimal!r}.")
    grid = find_grid(text, dialect)
    if dialect.header is None:
        _check_header(grid)
    _check_last_row(grid, dialect)
    data = assemble(relation, _typed_columns(grid, dialect))
    if not grid.title:
        return data
    return data.remarking(
        f"The column names are on line {grid.header_line}; the text above them "
        f"({excerpt(grid.title)}) was skipped."
    )


def _check_header(grid: Grid) -> None:
    """Refuse a first row that looks like data, since taking it for names would lose a row."""
    is_number = numbers.is_any_number(arrow.from_texts(grid.names))
    is_data = [
        number or name in MISSING_TEXT or name in cells.slice(0, 1000).to_pylist()
        for name, number, cells in zip(grid.names, is_number, grid.columns, strict=True)
        if name
    ]
    # pandas names an array's columns 0, 1, 2, and the user then adds a named one.
    is_numbered = grid.names[:-1] == [str(at) for at in range(max(len(grid.names) - 1, 2))]
    if sum(is_data) >= len(is_data) / 2 and not (is_numbered and not is_data[-1]):
        raise at_line(
            grid.header_line,
            f"{excerpt(grid.delimiter.join(grid.names))} looks like data, not column names. "
            f"Give --header 0 if there are no names, or --header {grid.header_line} to use these.",
        )


def _check_last_row(grid: Grid, dialect: Dialect) -> None:
    """Refuse a row of totals, which would pass for one more observation."""
    verbatim = dialect.nominal_positions([from_text(name) for name in grid.names])
    last = [cells[-1].as_py() for cells in grid.columns if len(cells)]
    at = next((at for at, cell in enumerate(last) if cell), None)
    if at is None or at in verbatim or not _TOTAL.fullmatch(last[at]):
        return
    if grid.columns[at].to_pylist().count(last[at]) == 1:
        raise at_line(
            grid.lines[-1],
            f"{excerpt(last[at])} looks like a row of totals. Remove it, or if it is a label, "
            "name its column with --nominal.",
        )


def _typed_columns(grid: Grid, dialect: Dialect) -> list[Column]:
    marks = numbers.MARKS if dialect.decimal is None else (dialect.decimal,)
    names = [from_text(name) for name in grid.names]
    verbatim = dialect.nominal_positions(names)
    found = thread_map(lambda cells: numbers.readings(_known(cells), marks), grid.columns)
    usual_mark = _usual_mark([each for at, each in enumerate(found) if at not in verbatim])

    def typed(position: int) -> Column:
        name, cells, readings = names[position], grid.columns[position], found[position]
        if position in verbatim:
            return label_column(name, *coded_text(blanked(cells, [""])))
        if not readings or _is_all_words(cells):
            return non_numeric_column(name, cells, grid.lines, marks)
        return _numeric_column(name, cells, _settled(readings, usual_mark, cells, grid))

    columns = []
    for position, column in enumerate(thread_map(typed, range(len(names)))):
        if not names[position]:
            if np.isnan(column.values).all():
                continue
            column = replace(
                column, attribute=replace(column.attribute, name=f"column {position + 1}")
            )
        columns.append(column)
    return columns


def _known(cells: arrow.Array) -> arrow.Array:
    return blanked(cells, MISSING_TEXT + MISSING_NUMBER)


def _is_all_words(cells: arrow.Array) -> bool:
    """Whether a column holds no number, only labels such as None that could mean a missing one."""
    return bool(_known(cells).null_count == len(cells) > blanked(cells, MISSING_TEXT).null_count)


def _usual_mark(found: list[Readings]) -> str | None:
    """Return the decimal mark of the columns that allow only one, if they agree."""
    shown = {mark for readings in found if len(readings) == 1 for mark in readings}
    return shown.pop() if len(shown) == 1 else None


def _settled(readings: Readings, usual_mark: str | None, cells: arrow.Array, grid: Grid) -> Floats:
    row = numbers.first_difference(readings) if len(readings) == 2 else None
    if row is None:
        return next(iter(readings.values()))
    cell = cells[row].as_py()
    # With nothing else to go by, 1.234 has a decimal point, unless semicolons hint otherwise.
    mark = usual_mark or ("." if "." in cell and grid.delimiter != ";" else None)
    if mark is None:
        raise at_line(
            grid.lines[row],
            f"{excerpt(cell)} could be {readings['.'][row]:g} or {readings[','][row]:g}. "
            "Give the decimal mark, with --decimal . or --decimal ,",
        )
    return readings[mark]


def _numeric_column(name: str, cells: arrow.Array, values: Floats) -> Column:
    known = _known(cells)
    if (np.abs(values) >= _LARGEST_EXACT).any() and pc.all(pc.ascii_is_decimal(known)).as_py():
        return text_column(name, *coded_text(known))  # A float would round these long codes.
    signs = numbers.units(known.drop_null().slice(0, 1)).to_pylist()
    remarks = [f"The {sign} signs in {excerpt(name)} were dropped." for sign in signs if sign]
    words = set(cells.filter(known.is_null()).unique().to_pylist()) & set(MISSING_NUMBER)
    remarks += [f"In {excerpt(name)}, {word!r} was read as missing." for word in sorted(words)]
    return replace(number_column(name, values), remarks=remarks)
