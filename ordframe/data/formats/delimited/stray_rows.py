"""Find the rows of a table that are not what they would pass for: names, units and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ordframe.data import arrow, numerals
from ordframe.data.arrow import is_among
from ordframe.data.cells import blanked_as_numbers
from ordframe.data.dialect import Dialect
from ordframe.data.formats.delimited.layout import Grid
from ordframe.data.labels import MISSING_NUMBER, MISSING_TEXT
from ordframe.errors import at_line, excerpt

_SAMPLE_ROWS = 1000
_SAMPLE_COLUMNS = 100
_MOST_SUBHEADINGS = 3
Item = TypeVar("Item")

_RULE = re.compile(r"[-=:\u2013\u2014]*")
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def without_stray_rows(grid: Grid, dialect: Dialect) -> Grid:
    """Skip what describes the columns under their names, and refuse rows that may not be data."""
    # In a column that was parsed as numbers, no row holds a word.
    if dialect.header != 0 and not grid.numbers:
        grid = _without_subheadings(grid)
    if dialect.header is None:
        if not grid.numbers:
            _check_repeated_header(grid)
        is_as_trained = len(dialect.expected_by_position(grid.titles)) == len(dialect.expected) > 0
        if not is_as_trained:
            _check_header(grid)
    _check_totals(grid, dialect)
    return grid


def _check_repeated_header(grid: Grid) -> None:
    """Refuse a second row of names, as joining two files leaves."""
    if len(grid.names) < 2 or numerals.is_any_number(arrow.from_texts(grid.names)).any():
        return
    is_repeat = np.ones(len(grid.lines), dtype=bool)
    for name, cells in zip(grid.names, grid.columns, strict=True):
        is_repeat &= is_among(cells, [name])
        if not is_repeat.any():
            return
    raise at_line(
        grid.lines[is_repeat][0],
        f"{_header_text(grid)} repeats the column names. Remove the row, or give --header 0 if "
        "there are no names.",
    )


def _check_header(grid: Grid) -> None:
    """Refuse a first row that looks like data, since taking it for names would lose a row."""
    is_number = numerals.is_any_number(arrow.from_texts(grid.names))
    named = _spread([at for at, name in enumerate(grid.names) if name])
    values = {at for at in named if is_number[at] or grid.names[at] in MISSING_TEXT}
    samples = {at: grid.columns[at].slice(0, _SAMPLE_ROWS) for at in named if at not in values}
    labels = {at for at, cells in samples.items() if grid.names[at] in cells.to_pylist()}
    words = (at for at in samples if grid.names[at] not in MISSING_NUMBER)
    # A name that is a label below it may be a coincidence, which a word over numbers outweighs.
    if len(labels) > sum(_holds_numbers(samples[at]) for at in words):
        values |= labels
    # pandas names an array's columns 0, 1, 2, and the user then adds a named one.
    is_numbered = grid.names[:-1] == [str(at) for at in range(max(len(grid.names) - 1, 2))]
    if len(values) >= len(named) / 2 and not (is_numbered and named[-1] not in values):
        raise at_line(
            grid.header_line,
            f"{_header_text(grid)} looks like data, not column names. "
            f"Give --header 0 if there are no names, or --header {grid.header_line} to use these.",
        )


def _check_totals(grid: Grid, dialect: Dialect) -> None:
    """Refuse a row of totals, which would pass for one more observation."""
    last = [_last_cell(grid, at) for at in range(min(len(grid.columns), _SAMPLE_COLUMNS))]
    at = next((at for at, cell in enumerate(last) if cell), None)
    if at is None or at in dialect.nominal_positions(grid.titles) or not _TOTAL.fullmatch(last[at]):
        return
    if grid.columns[at].to_pylist().count(last[at]) == 1:
        raise at_line(
            grid.lines[-1],
            f"{excerpt(last[at])} looks like a row of totals. Remove it, or if it is a label, "
            "name its column with --nominal.",
        )


def _last_cell(grid: Grid, at: int) -> str:
    if at in grid.numbers:
        return "" if np.isnan(last := grid.numbers[at][-1]) else str(last)
    return str(grid.columns[at][-1].as_py()) if len(grid.lines) else ""


def _without_subheadings(grid: Grid) -> Grid:
    """Skip the first rows if they hold units, questions or dashes where the others hold numbers."""
    columns = [cells.slice(0, _SAMPLE_ROWS) for cells in _spread(grid.columns)]
    for n_rows in range(min(_MOST_SUBHEADINGS, len(grid.lines) - 1), 0, -1):
        rows = list(zip(*(cells.slice(0, n_rows).to_pylist() for cells in columns), strict=True))
        below = [cells.slice(n_rows) for cells in columns]
        if all(_is_subheading(row, below) for row in reversed(rows)):
            lines = (
                f"Line {grid.lines[0]} holds"
                if n_rows == 1
                else f"Lines {grid.lines[0]} to {grid.lines[n_rows - 1]} hold"
            )
            are_dashes = all(_RULE.fullmatch(cell) for row in rows for cell in row)
            what = (
                "only dashes" if are_dashes else f"descriptions ({excerpt(max(rows[0], key=len))})"
            )
            remark = f"{lines} {what} under the column names, which were skipped."
            rest = [cells.slice(n_rows) for cells in grid.columns]
            return replace(
                grid, columns=rest, lines=grid.lines[n_rows:], remarks=(*grid.remarks, remark)
            )
    return grid


def _is_subheading(row: Sequence[str], below: Sequence[arrow.Array]) -> bool:
    if numerals.is_any_number(arrow.from_texts(row)).any():
        return False
    if all(map(_RULE.fullmatch, row)):  # Short dashes can be labels, as - is beside +.
        return max(map(len, row)) > len("--") or any(map(_holds_numbers, below))
    words = [
        (cell, cells)
        for cell, cells in zip(row, below, strict=True)
        if cell not in MISSING_TEXT + MISSING_NUMBER
    ]
    over_numbers = [cell for cell, cells in words if _holds_numbers(cells)]
    if not over_numbers or any(is_among(cells, [cell]).any() for cell, cells in words):
        return False
    # "3 kg" and "<5" are slips in a row of data.
    return not all(re.match(r"[<>~≤≥+-]? ?\d", cell) for cell in over_numbers)


def _spread(columns: list[Item]) -> list[Item]:
    """Return all the columns, or enough of a wide table's to judge it by, the last included."""
    return columns[:: -(len(columns) // _SAMPLE_COLUMNS + 1)][::-1]


def _holds_numbers(cells: arrow.Array) -> bool:
    known = blanked_as_numbers(cells.slice(0, _SAMPLE_ROWS)).drop_null()
    return len(known) > 0 and bool(numerals.is_any_number(known).all())


def _header_text(grid: Grid) -> str:
    return excerpt(grid.delimiter.join(grid.names))
