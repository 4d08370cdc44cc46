"""Read CSV and its kin as people save them."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from ordframe.arrays import LARGEST_EXACT, Floats
from ordframe.data import arrow, numerals
from ordframe.data.arrow import blanked, is_among
from ordframe.data.attribute import Attribute
from ordframe.data.cells import (
    blanked_as_numbers,
    coded_text,
    listed_column,
    non_numeric_column,
    without_words,
)
from ordframe.data.columns import (
    WEIGHT_COLUMN,
    Column,
    assemble,
    label_column,
    string_column,
    text_column,
)
from ordframe.data.dialect import Dialect
from ordframe.data.formats.arff.tokens import unquote
from ordframe.data.formats.delimited.layout import Grid, find_grid
from ordframe.data.formats.delimited.stray_rows import without_stray_rows
from ordframe.data.labels import MISSING_NUMBER, MISSING_TEXT, are_plain_numbers
from ordframe.data.table import Table
from ordframe.errors import DataError, at_line, excerpt
from ordframe.runtime.threads import thread_map

_ROWS_WORTH_THREADS = 5_000

Readings = dict[str, Floats]


def parse_delimited(text: str, relation: str, dialect: Dialect) -> Table:
    """Return the table that delimited text holds."""
    if "\0" in text:
        raise DataError("this is not a text table. Save it as CSV in UTF-8, or correct its ending.")
    return table_of_grid(find_grid(_with_double_quotes(text), dialect), relation, dialect)


def table_of_grid(grid: Grid, relation: str, dialect: Dialect) -> Table:
    """Return the table that cells of text hold."""
    if dialect.is_verbatim:
        return _verbatim(grid, relation)
    codes = dialect.missing_by_position(grid.titles)
    cells = [without_words(each, codes.get(at, [])) for at, each in enumerate(grid.columns)]
    grid = without_stray_rows(replace(grid, columns=cells), dialect)
    columns, unnamed = _typed_columns(grid, dialect), set(grid.titles) - set(grid.names)
    return assemble(relation, columns, unnamed=unnamed).remarking(*grid.remarks)


def _verbatim(grid: Grid, relation: str) -> Table:
    cells = zip(grid.names, grid.columns, strict=True)
    texts = [each for name, column in cells if any(each := [name, *column.to_pylist()])]
    rows = np.arange(len(grid.lines) + 1, dtype=np.float64)
    columns = [string_column(f"column {at}", rows, own) for at, own in enumerate(texts, 1)]
    return assemble(relation, columns, finds_ids=False)


def _typed_columns(grid: Grid, dialect: Dialect) -> list[Column]:
    marks = numerals.MARKS if dialect.decimal is None else (dialect.decimal,)
    # A column with neither a name nor a cell is only a gap in the table.
    places = [at for at, name in enumerate(grid.names) if name or not _is_blank(grid.columns[at])]
    titles, columns = [grid.titles[at] for at in places], [grid.columns[at] for at in places]
    verbatim, unused = dialect.nominal_positions(titles), dialect.unused_positions(titles)
    expected, listed = dialect.expected_by_position(titles), dialect.listed_by_position(titles)
    parsed = {place: grid.numbers[at] for place, at in enumerate(places) if at in grid.numbers}
    as_text = [place for place in range(len(places)) if place not in parsed]
    is_long = len(grid.lines) > _ROWS_WORTH_THREADS
    known = {at: blanked_as_numbers(columns[at]) for at in as_text}
    readings = thread_map(
        partial(numerals.readings, marks=marks), known.values(), worthwhile=is_long
    )
    found = dict(zip(as_text, readings, strict=True))
    lists = {at for at in as_text if _could_be_lists(found[at], known[at], grid, marks)}
    doubtful = lists | verbatim
    usual_mark = _usual_mark(grid, [found[at] for at in as_text if at not in doubtful])

    def typed(position: int) -> Column:
        name, cells, readings = titles[position], columns[position], found[position]
        trained = expected.get(position)
        if position in verbatim:
            return label_column(name, *coded_text(blanked(cells, [""])))
        if position in listed:
            return listed_column(name, cells, listed[position])
        if position in unused and name != WEIGHT_COLUMN:
            return string_column(name, *coded_text(blanked(cells, MISSING_TEXT)))
        if trained and trained.labels and not (readings and _stands_for_numbers(trained)):
            markers = [each for each in MISSING_TEXT if not each or each not in trained.labels]
            return label_column(name, *coded_text(blanked(cells, markers)))
        if position in lists and usual_mark != "," and not trained:
            is_certain = len(marks) > 1 and (usual_mark == "." or not readings)
            return _list_column(name, cells, grid, is_certain=is_certain)
        if not readings or (_is_all_words(cells) and not trained):
            return non_numeric_column(name, cells, grid.lines, marks)
        return _numeric_column(name, cells, _settled(readings, usual_mark, cells, grid))

    result = dict(zip(as_text, thread_map(typed, as_text, worthwhile=is_long), strict=True))
    result |= {at: Column(Attribute(titles[at]), values) for at, values in parsed.items()}
    return [result[at] for at in range(len(titles))]


def _is_blank(cells: arrow.Array) -> bool:
    return bool(is_among(cells, MISSING_TEXT).all())


def _could_be_lists(
    readings: Readings, cells: arrow.Array, grid: Grid, marks: tuple[str, ...]
) -> bool:
    """Whether cells such as "1,2" give no evidence of a decimal comma."""
    if "." in readings or marks == (",",):
        return False
    # Where commas do not part the cells, they are often decimal, so it takes more to doubt them.
    return numerals.are_lists(cells, ascending=grid.delimiter != ",")


def _list_column(name: str, cells: arrow.Array, grid: Grid, *, is_certain: bool) -> Column:
    row = int(arrow.to_mask(pc.match_substring(cells, ",")).argmax())
    cell = excerpt(cells[row].as_py())
    if not is_certain:
        raise at_line(
            grid.lines[row],
            f"{cell} in {excerpt(name)} could be a list of options, or a number with a decimal "
            "comma. Say which, with --nominal or --decimal ,",
        )
    column = label_column(name, *coded_text(blanked_as_numbers(cells)))
    return replace(
        column, remarks=[f"In {excerpt(name)}, lists such as {cell} were read as labels."]
    )


def _stands_for_numbers(attribute: Attribute) -> bool:
    """Whether the labels are bins, or plain numbers that a table may spell in its own way."""
    return attribute.cuts is not None or are_plain_numbers(attribute.labels)


def _is_all_words(cells: arrow.Array) -> bool:
    """Whether a column holds no number, only labels such as None that could mean a missing one."""
    n_without_number = blanked_as_numbers(cells).null_count
    return bool(n_without_number == len(cells) > blanked(cells, MISSING_TEXT).null_count)


def _usual_mark(grid: Grid, found: list[Readings]) -> str | None:
    """Return the decimal mark of the columns that allow only one, if they agree."""
    shown = {mark for readings in found if len(readings) == 1 for mark in readings}
    shown.update(grid.decimal or "")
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


def _numeric_column(name: str, cells: arrow.Array, values: Floats) -> Column:
    known = blanked_as_numbers(cells)
    is_long = (np.abs(values) >= LARGEST_EXACT).any()
    if is_long and pc.all(pc.ascii_is_decimal(known)).as_py():
        return text_column(name, *coded_text(known))  # A float would round these long codes.
    signs = numerals.units(known.drop_null().slice(0, 1)).to_pylist()
    remarks = [f"The {sign} signs in {excerpt(name)} were dropped." for sign in signs if sign]
    words = set(cells.filter(known.is_null()).unique().to_pylist()) & set(MISSING_NUMBER)
    remarks += [f"In {excerpt(name)}, {word!r} was read as missing." for word in sorted(words)]
    return Column(Attribute(name), values, remarks=remarks)


# Weka quotes only the cells that need it, so '(-inf-5]' is a label with its quotes.
_CELL = re.compile(r"(?<![^,\r\n])'(?=\??'|[^'\r\n]*[ ,\\{}])(?:[^'\"\\\r\n]++|\\.)*+'(?![^,\r\n])")
_WEKA_CSV = re.compile(rf"(?:[^'\"]++|{_CELL.pattern})*+")


def _with_double_quotes(text: str) -> str:
    """Weka quotes its CSV as ARFF. Return standard CSV, if every quote could be one of Weka's."""
    if "'" not in text or not _WEKA_CSV.fullmatch(text):
        return text
    return _CELL.sub(lambda cell: '"' + unquote(cell[0]).replace('"', '""') + '"', text)
