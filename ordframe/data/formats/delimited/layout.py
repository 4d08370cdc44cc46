"""Find the table in delimited text: its delimiter, its header and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ordframe.arrays import Floats, Ints
from ordframe.data import arrow
from ordframe.data.dialect import Dialect
from ordframe.data.formats.delimited.bulk import Cells, read_in_bulk
from ordframe.data.limits import MAX_CELLS, check_row_count
from ordframe.data.spreadsheet_text import from_text
from ordframe.errors import DataError, UsageError, at_line, counted, excerpt

# On a tie the earlier one wins: a comma is the likeliest to stand inside a cell.
_DELIMITERS = "\t;|,"
_SAMPLE_ROWS = 200
_LEAST_SAMPLE_ROWS = 12
_SAMPLE_CELLS = 50_000
_SAMPLE_CHARACTERS = 2_000_000
_BLOCK_CELLS = 500_000
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_NUMBER_START = re.compile(r"\W*\d")
_SPACES = re.compile(r"""("[^"\r\n]*")|(?<![^\r\n])( +)|( +)(?![^\r\n])| +""")
_EXCEL_HINT = re.compile(r"sep=(.)[\r\n]")


@dataclass(frozen=True)
class Grid:
    """A table's cells as trimmed text, without its empty rows."""

    names: list[str]
    columns: list[arrow.Array]
    lines: Ints
    """The line on which each row begins."""
    header_line: int
    delimiter: str
    remarks: tuple[str, ...]
    numbers: dict[int, Floats]
    """By position, the columns that are parsed already. `columns` has only their first cells."""
    decimal: str | None
    """The decimal mark, if those numbers prove it."""

    @cached_property
    def titles(self) -> list[str]:
        """The names that users know the columns by, which are never empty."""
        return _titles(self.names)


@dataclass(frozen=True)
class _Record:
    cells: list[str]
    line: int
    start: int
    end: int

    @property
    def extent(self) -> int:
        """The number of cells up to the last one that holds anything."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1].strip()), 0)

    @property
    def n_filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))


def find_grid(text: str, dialect: Dialect) -> Grid:
    """Cut delimited text into cells."""
    delimiter = _delimiter(text, dialect.delimiter)
    if delimiter == " " and _is_lined_up(text[:_SAMPLE_CHARACTERS]):
        text, delimiter = _with_tabs(text), "\t"
    header, below, names = _find_header(_records(text, delimiter), dialect)
    body = _body(text, delimiter, below, names, dialect) if below else _stack(iter(()), len(names))
    return _grid(header, names, body, delimiter, _title(text[: header.start], delimiter))


def grid_of_rows(rows: Iterable[list[str]], dialect: Dialect) -> Grid:
    """Find the table among rows of cells that are all of one length, as a sheet's are."""
    numbered = (_Record(cells, line, line, line + 1) for line, cells in enumerate(rows, 1))
    records = [record for record in numbered if record.extent]
    header, _, names = _find_header(iter(records), dialect)
    body = _stack((record for record in records if record.start >= header.end), len(names))
    title = " ".join(records[0].cells).strip() if records[0].line < header.line else ""
    return _grid(header, names, body, ",", title)


def _find_header(
    records: Iterator[_Record], dialect: Dialect
) -> tuple[_Record, list[_Record], list[str]]:
    """Return the row of names, the first rows of data, and the name of each column."""
    sample = _sample(records, after_line=dialect.header or 0)
    if not sample:
        raise DataError("the table is empty. It needs a row of column names, then the data.")
    header = _header(sample, dialect.header)
    below = [record for record in sample if record.start >= header.end]
    # A column may have cells but no name; it is there if most rows reach it.
    usual = _commonest([len(record.cells) for record in below] or [0])
    return header, below, [cell.strip() for cell in header.cells[: max(usual, header.extent)]]


def _grid(
    header: _Record, names: list[str], body: tuple[Cells, Ints], delimiter: str, title: str
) -> Grid:
    """Remove the spaces around cells, and the rows that then hold nothing."""
    (texts, numbers, decimal), lines = body
    columns = [
        each if at in numbers else pc.utf8_trim_whitespace(each) for at, each in enumerate(texts)
    ]
    if not numbers:
        is_filled = np.zeros(len(lines), dtype=bool)
        for column in columns:
            is_filled |= arrow.to_numpy(pc.binary_length(column), np.int64) > 0
        if not is_filled.all():
            filled = arrow.from_numpy(np.flatnonzero(is_filled))
            columns, lines = [column.take(filled) for column in columns], lines[is_filled]
    remark = (
        f"The column names are on line {header.line}; the text above them ({excerpt(title)}) "
        "was skipped."
    )
    remarks = (remark,) if title else ()
    return Grid(names, columns, lines, header.line, delimiter, remarks, numbers, decimal)


def _titles(names: list[str]) -> list[str]:
    return [from_text(name) or f"column {at + 1}" for at, name in enumerate(names)]


def _sample(records: Iterator[_Record], after_line: int = 0) -> list[_Record]:
    """Return the first rows: fewer of them in a wide table, but always those up to a given line."""
    sample, n_rows, n_cells = [], 0, 0
    for record in records:
        sample.append(record)
        if record.line > after_line:
            n_rows, n_cells = n_rows + 1, n_cells + len(record.cells)
        if n_rows >= (_SAMPLE_ROWS if n_cells < _SAMPLE_CELLS else _LEAST_SAMPLE_ROWS):
            break
    return sample


def _title(above: str, delimiter: str) -> str:
    lines = (line for line in _LINE.findall(above) if not _EXCEL_HINT.match(line))
    return next(filter(None, (line.strip(f' "\t\r\n{delimiter}') for line in lines)), "")


def _records(text: str, delimiter: str, start: int = 0, line: int = 1) -> Iterator[_Record]:
    """Yield the rows that hold anything."""
    end = start

    def lines() -> Iterator[str]:
        nonlocal end
        for match in _LINE.finditer(text, start):
            end = match.end()
            yield match[0]

    # Strict reading would refuse a space after a closing quote, so a last empty row stands guard:
    # only a quote that is never closed can swallow it.
    guarded = chain(lines(), ["\n"])
    reader = csv.reader(guarded, delimiter=delimiter, skipinitialspace=delimiter != " ")
    record, first_line = _Record([], line, start, start), line
    try:
        for cells in reader:
            record = _Record(cells, line, record.end, end)
            if line < first_line + reader.line_num - 1:
                _check_quotes(text, record, delimiter)
            line = first_line + reader.line_num
            if any(map(str.strip, cells)):
                yield record
    except csv.Error:
        raise at_line(
            line,
            f"a cell in {_line_at(text, record.end)} is longer than {csv.field_size_limit():,} "
            "characters. Close its quote, or shorten it.",
        ) from None


def _check_quotes(text: str, record: _Record, delimiter: str) -> None:
    """Refuse a row of several lines unless each of its quotes encloses a whole cell."""
    mark = re.escape(delimiter)
    cell = rf'(?: *+"(?:[^"]++|"")*+" *+|(?! *+")[^{mark}\r\n]*+)'
    if not re.fullmatch(rf"{cell}(?:{mark}{cell})*+[\r\n]*", text[record.start : record.end]):
        raise at_line(
            record.line,
            f"a quote in {_line_at(text, record.start)} is never closed. Close it, or remove it.",
        )


def _line_at(text: str, position: int) -> str:
    return excerpt("".join(text[position : position + 200].splitlines()[:1]))


def _delimiter(text: str, given: str | None) -> str:
    if given is not None:
        delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(given, given)
        if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
            raise UsageError(f"--delimiter takes one character, tab or space, not {given!r}.")
        return delimiter
    if (hint := _EXCEL_HINT.match(text)) and hint[1] in _DELIMITERS:
        return hint[1]
    start = text[:_SAMPLE_CHARACTERS]
    scores = {each: _equal_rows(start, each) for each in _DELIMITERS if each in start}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    return " " if _is_spaced(start) else ","


def _is_spaced(text: str) -> bool:
    """Whether spaces part the columns, and are not just those in one column of labels."""
    rows = [record.cells for record in _sample(_records(_with_tabs(text), "\t"))]
    widths = {len(row) for row in rows[len(rows) // 2 :]}
    if len(widths) != 1 or widths == {1}:
        return False
    n_numbers = sum(map(bool, map(_NUMBER_START.match, rows[-1])))
    # "5 stars" under the one name "rating" is a label.
    return n_numbers > 1 or (n_numbers == 1 and len(rows[0]) in widths)


def _is_lined_up(text: str) -> bool:
    """Whether a run of spaces is one delimiter, and not a sign of empty cells."""
    tabbed = _with_tabs(text)
    return tabbed != text.replace(" ", "\t") and _equal_rows(tabbed, "\t") >= _equal_rows(text, " ")


def _with_tabs(text: str) -> str:
    """Return columns that are lined up with spaces as cells with one tab between them."""
    return _SPACES.sub(lambda found: found[1] or ("" if found[2] or found[3] else "\t"), text)


def _equal_rows(text: str, delimiter: str) -> int:
    """Count the first rows that a delimiter cuts into one and the same number of cells."""
    widths: list[int] = []

    def measured() -> Iterator[_Record]:
        for record in _records(text, delimiter):
            widths.append(len(record.cells))
            yield record

    with suppress(DataError):  # The rows before a fault still count.
        _sample(measured())
    usual = _commonest(widths or [1])
    return widths.count(usual) if usual > 1 else 0


def _commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _header(sample: list[_Record], line: int | None) -> _Record:
    if line == 0:
        names = [f"column {at + 1}" for at in range(max(record.extent for record in sample))]
        return _Record(names, 0, 0, 0)
    if line is not None:
        for record in sample:
            if record.line == line:
                return record
        raise DataError(f"line {line} holds no column names. Give their line with --header.")
    return _likely_header(sample)


def _likely_header(sample: list[_Record]) -> _Record:
    """Return the first row that is about as full as the data, which a title is not."""
    extent = _commonest([record.extent for record in sample])
    filled = _commonest([record.n_filled for record in sample])
    # A name or two may be blank.
    enough = min(filled, max(2, filled - 1), filled // 2 + 2)
    full = [record for record in sample if record.n_filled >= enough]
    # A title that holds the delimiter still ends early, and words that reach further follow it.
    widest = next((record for record in full if record.extent >= extent), full[0])
    return full[0] if any(map(_NUMBER_START.match, widest.cells)) else widest


def _body(
    text: str, delimiter: str, first: list[_Record], names: list[str], dialect: Dialect
) -> tuple[Cells, Ints]:
    """Return the cells from the first rows on, and the line on which each row begins."""
    width, start = len(names), first[0]
    if len(text) > MAX_CELLS:  # Every cell takes a character at least.
        check_row_count(text, width)
    if len(start.cells) == width and not dialect.is_verbatim:
        titles, sample = _titles(names), [record.cells for record in first]
        as_text = {*dialect.nominal_positions(titles), *dialect.listed_by_position(titles)} - {-1}
        as_text |= {at for at, each in dialect.expected_by_position(titles).items() if each.labels}
        if cells := read_in_bulk(text, start.start, delimiter, sample, dialect.decimal, as_text):
            n_rows = len(cells.numbers[0] if 0 in cells.numbers else cells.texts[0])
            return cells, start.line + np.arange(n_rows)
    records = _records(text, delimiter, start.start, start.line)
    return _stack((_fitted(text, record, width) for record in records), width)


def _fitted(text: str, record: _Record, width: int) -> _Record:
    if len(record.cells) < width or (len(record.cells) > width and record.extent > width):
        raise at_line(
            record.line,
            f"{_line_at(text, record.start)} has {counted(len(record.cells), 'cell')} for "
            f"{counted(width, 'column')}. Correct or remove the row; if the table was misread, "
            "give --delimiter or --header.",
        )
    return record


def _stack(records: Iterator[_Record], width: int) -> tuple[Cells, Ints]:
    parts = [[arrow.from_texts([])] for _ in range(width)]
    lines: list[int] = []
    while block := list(islice(records, _BLOCK_CELLS // width + 1)):
        lines.extend(record.line for record in block)
        columns = zip(*(record.cells for record in block), strict=False)
        for part, cells in zip(parts, columns, strict=False):
            part.append(arrow.from_texts(cells))
    return Cells(list(map(pa.concat_arrays, parts)), {}, None), np.array(lines, dtype=np.int64)
