"""Find the rows of a table that are not what they would pass for: names, rules and totals."""

import re
from dataclasses import replace

import numpy as np

from ordframe.data import arrow, numerals
from ordframe.data.cells import blanked_as_numbers, is_among
from ordframe.data.dialect import Dialect
from ordframe.data.formats.delimited.layout import Grid
from ordframe.data.labels import MISSING_NUMBER, MISSING_TEXT
from ordframe.errors import at_line, excerpt

_SAMPLE_ROWS = 1000
_RULE = re.compile(r"[-=:\u2013\u2014]*")
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def without_stray_rows(grid: Grid, dialect: Dialect) -> Grid:
    """Skip a rule under the header, and refuse the rows that may or may not be data."""
    if dialect.header is None:
        _check_repeated_header(grid)
        is_as_trained = len(dialect.expected_by_position(grid.titles)) == len(dialect.expected) > 0
        if not is_as_trained:
            _check_header(grid)
    _check_totals(grid, dialect)
    return _without_rule(grid) if dialect.header != 0 and len(grid.lines) > 1 else grid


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
    named = [at for at, name in enumerate(grid.names) if name]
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
    last = [cells[-1].as_py() for cells in grid.columns if len(cells)]
    at = next((at for at, cell in enumerate(last) if cell), None)
    if at is None or at in dialect.nominal_positions(grid.titles) or not _TOTAL.fullmatch(last[at]):
        return
    if grid.columns[at].to_pylist().count(last[at]) == 1:
        raise at_line(
            grid.lines[-1],
            f"{excerpt(last[at])} looks like a row of totals. Remove it, or if it is a label, "
            "name its column with --nominal.",
        )


def _without_rule(grid: Grid) -> Grid:
    """Skip a first row of dashes, unless they can be labels, as - is beside +."""
    first = [cells[0].as_py() for cells in grid.columns]
    if not all(map(_RULE.fullmatch, first)):
        return grid
    rest = [cells.slice(1) for cells in grid.columns]
    if max(map(len, first)) <= len("--") and not any(map(_holds_numbers, rest)):
        return grid
    remark = f"Line {grid.lines[0]} holds only dashes under the column names, and was skipped."
    return replace(grid, columns=rest, lines=grid.lines[1:], remarks=(*grid.remarks, remark))


def _holds_numbers(cells: arrow.Array) -> bool:
    known = blanked_as_numbers(cells.slice(0, _SAMPLE_ROWS)).drop_null()
    return len(known) > 0 and bool(numerals.is_any_number(known).all())


def _header_text(grid: Grid) -> str:
    return excerpt(grid.delimiter.join(grid.names))
