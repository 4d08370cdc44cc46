"""Read CSV and its kin as people save them."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ordframe.arrays import Floats
from ordframe.data import arrow, numerals
from ordframe.data.attribute import Attribute
from ordframe.data.cells import blanked, blanked_as_numbers, coded_text, non_numeric_column
from ordframe.data.columns import (
    WEIGHT_COLUMN,
    Column,
    assemble,
    label_column,
    number_column,
    string_column,
    text_column,
)
from ordframe.data.dialect import Dialect
from ordframe.data.formats.arff.tokens import unquote
from ordframe.data.formats.delimited.layout import Grid, find_grid
from ordframe.data.formats.delimited.stray_rows import without_stray_rows
from ordframe.data.labels import MISSING_NUMBER, MISSING_TEXT
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, at_line, excerpt
from ordframe.runtime.threads import thread_map

_LARGEST_EXACT = 2.0**53
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")

Readings = dict[str, Floats]


def parse_delimited(text: str, relation: str, dialect: Dialect) -> Table:
    """Return the table that delimited text holds."""
    if "\0" in text:
        raise DataError("this is not a text table. Save it as CSV in UTF-8, or correct its ending.")
    return table_of_grid(find_grid(_with_double_quotes(text), dialect), relation, dialect)


def table_of_grid(grid: Grid, relation: str, dialect: Dialect) -> Table:
    """Return the table that cells of text hold."""
    if dialect.decimal not in (None, *numerals.MARKS):
        raise UsageError(f"--decimal takes . or , but not {dialect.decimal!r}.")
    grid = without_stray_rows(grid, dialect)
    return assemble(relation, _typed_columns(grid, dialect)).remarking(*grid.remarks)


def _typed_columns(grid: Grid, dialect: Dialect) -> list[Column]:
    marks = numerals.MARKS if dialect.decimal is None else (dialect.decimal,)
    titles = grid.titles
    verbatim, unused = dialect.nominal_positions(titles), dialect.unused_positions(titles)
    expected = dialect.expected_by_position(titles)
    found = thread_map(
        lambda cells: numerals.readings(blanked_as_numbers(cells), marks), grid.columns
    )
    usual_mark = _usual_mark([each for at, each in enumerate(found) if at not in verbatim])

    def typed(position: int) -> Column:
        name, cells, readings = titles[position], grid.columns[position], found[position]
        trained = expected.get(position)
        if position in verbatim:
            return label_column(name, *coded_text(blanked(cells, [""])))
        if position in unused and name != WEIGHT_COLUMN:
            return string_column(name, *coded_text(blanked(cells, MISSING_TEXT)))
        if trained and trained.labels and not (readings and _stands_for_numbers(trained)):
            markers = [each for each in MISSING_TEXT if not each or each not in trained.labels]
            return label_column(name, *coded_text(blanked(cells, markers)))
        if not readings or (_is_all_words(cells) and not trained):
            return non_numeric_column(name, cells, grid.lines, marks)
        values = _settled(readings, usual_mark, cells, grid)
        return _numeric_column(name, cells, values, is_named=bool(grid.names[position]))

    columns = thread_map(typed, range(len(titles)))
    return [
        column
        for name, column in zip(grid.names, columns, strict=True)
        if name or not np.isnan(column.values).all()
    ]


def _stands_for_numbers(attribute: Attribute) -> bool:
    """Whether the labels are bins, or plain numbers that a table may spell in its own way."""
    return attribute.cuts is not None or all(map(_PLAIN_NUMBER.fullmatch, attribute.labels))


def _is_all_words(cells: arrow.Array) -> bool:
    """Whether a column holds no number, only labels such as None that could mean a missing one."""
    n_without_number = blanked_as_numbers(cells).null_count
    return bool(n_without_number == len(cells) > blanked(cells, MISSING_TEXT).null_count)


def _usual_mark(found: list[Readings]) -> str | None:
    """Return the decimal mark of the columns that allow only one, if they agree."""
    shown = {mark for readings in found if len(readings) == 1 for mark in readings}
    return shown.pop() if len(shown) == 1 else None


def _settled(readings: Readings, usual_mark: str | None, cells: arrow.Array, grid: Grid) -> Floats:
    row = numerals.first_difference(readings) if len(readings) == 2 else None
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


def _numeric_column(name: str, cells: arrow.Array, values: Floats, *, is_named: bool) -> Column:
    known = blanked_as_numbers(cells)
    if (np.abs(values) >= _LARGEST_EXACT).any() and pc.all(pc.ascii_is_decimal(known)).as_py():
        return text_column(name, *coded_text(known))  # A float would round these long codes.
    signs = numerals.units(known.drop_null().slice(0, 1)).to_pylist()
    remarks = [f"The {sign} signs in {excerpt(name)} were dropped." for sign in signs if sign]
    words = set(cells.filter(known.is_null()).unique().to_pylist()) & set(MISSING_NUMBER)
    remarks += [f"In {excerpt(name)}, {word!r} was read as missing." for word in sorted(words)]
    return replace(number_column(name, values, is_named=is_named), remarks=remarks)


# Weka quotes only the cells that need it, so '(-inf-5]' is a label with its quotes.
_CELL = re.compile(r"(?<![^,\r\n])'(?=\??'|[^'\r\n]*[ ,\\{}])(?:[^'\"\\\r\n]++|\\.)*+'(?![^,\r\n])")
_WEKA_CSV = re.compile(rf"(?:[^'\"]++|{_CELL.pattern})*+")


def _with_double_quotes(text: str) -> str:
    """Weka quotes its CSV as ARFF. Return standard CSV, if every quote could be one of Weka's."""
    if "'" not in text or not _WEKA_CSV.fullmatch(text):
        return text
    return _CELL.sub(lambda cell: '"' + unquote(cell[0]).replace('"', '""') + '"', text)
