"""Find the table in delimited text: its delimiter, its header and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ordframe.arrays import Ints
from ordframe.data import arrow
from ordframe.data.dialect import Dialect
from ordframe.data.limits import check_cells
from ordframe.data.spreadsheet_text import from_text
from ordframe.errors import DataError, UsageError, at_line, counted, excerpt

# On a tie the earlier one wins: a comma is the likeliest to stand inside a cell.
_DELIMITERS = "\t;|,"
_SAMPLE_ROWS = 200
_BLOCK_CELLS = 500_000
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_NUMBER_START = re.compile(r"\W*\d")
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

    @property
    def titles(self) -> list[str]:
        """The names that users know the columns by, which are never empty."""
        return [from_text(name) or f"column {at + 1}" for at, name in enumerate(self.names)]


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
        return sum(bool(cell.strip()) for cell in self.cells)


def find_grid(text: str, dialect: Dialect) -> Grid:
    """Cut delimited text into cells."""
    delimiter = _delimiter(text, dialect.delimiter)
    header, first, width = _find_header(_records(text, delimiter), dialect)
    body = _body(text, delimiter, first, width) if first else _stack(iter(()), width)
    return _grid(header, width, body, delimiter, _title(text[: header.start], delimiter))


def grid_of_rows(rows: Iterable[list[str]], dialect: Dialect) -> Grid:
    """Find the table among rows of cells that are all of one length, as a sheet's are."""
    numbered = (_Record(cells, line, line, line + 1) for line, cells in enumerate(rows, 1))
    records = [record for record in numbered if record.extent]
    header, _, width = _find_header(iter(records), dialect)
    body = _stack((record for record in records if record.start >= header.end), width)
    title = " ".join(records[0].cells).strip() if records[0].line < header.line else ""
    return _grid(header, width, body, ",", title)


def _find_header(
    records: Iterator[_Record], dialect: Dialect
) -> tuple[_Record, _Record | None, int]:
    """Return the row of names, the first row of data if there is one, and the number of columns."""
    sample = list(islice(records, _SAMPLE_ROWS + max(dialect.header or 0, 0)))
    if not sample:
        raise DataError("the table is empty. It needs a row of column names, then the data.")
    header = _header(sample, dialect.header)
    below = [record for record in sample if record.start >= header.end]
    # A column may have cells but no name; it is there if most rows reach it.
    usual = _commonest([len(record.cells) for record in below] or [0])
    width = max(usual, header.extent)
    return header, next(iter(below), None), min(len(header.cells), width)


def _grid(
    header: _Record, width: int, body: tuple[list[arrow.Array], Ints], delimiter: str, title: str
) -> Grid:
    names = [cell.strip() for cell in header.cells[:width]]
    remark = (
        f"The column names are on line {header.line}; the text above them ({excerpt(title)}) "
        "was skipped."
    )
    return Grid(names, *_trimmed(*body), header.line, delimiter, (remark,) * bool(title))


def _trimmed(columns: list[arrow.Array], lines: Ints) -> tuple[list[arrow.Array], Ints]:
    """Remove the spaces around cells, and the rows that then hold nothing."""
    columns = [pc.utf8_trim_whitespace(column) for column in columns]
    is_filled = np.zeros(len(lines), dtype=bool)
    for column in columns:
        is_filled |= arrow.to_numpy(pc.binary_length(column), np.int64) > 0
    if not is_filled.all():
        columns = [column.take(arrow.from_numpy(np.flatnonzero(is_filled))) for column in columns]
    return columns, lines[is_filled]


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
    scores = {delimiter: _rows_of_equal_width(text, delimiter) for delimiter in _DELIMITERS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _rows_of_equal_width(text: str, delimiter: str) -> int:
    widths = []
    with suppress(DataError):  # The rows before a fault still count.
        for record in islice(_records(text, delimiter), _SAMPLE_ROWS):
            widths.append(len(record.cells))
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


def _body(text: str, delimiter: str, first: _Record, width: int) -> tuple[list[arrow.Array], Ints]:
    check_cells(max(text.count("\n"), text.count("\r")), width)
    body = text[first.start :]
    if '"' not in body or _has_simple_quotes(body, delimiter):
        with suppress(pa.ArrowInvalid):  # Ragged rows are left to the csv module.
            columns = _read_in_bulk(body, delimiter, width)
            return columns, first.line + np.arange(len(columns[0]))
    records = _records(text, delimiter, first.start, first.line)
    return _stack((_fitted(text, record, width) for record in records), width)


def _has_simple_quotes(body: str, delimiter: str) -> bool:
    """Whether every quote encloses a whole cell on one line, so that each line is one row."""
    edge = rf"[^{re.escape(delimiter)}\r\n]"
    return bool(re.fullmatch(rf'(?:[^"]++|(?<!{edge})(?:"[^"\r\n]*+")++(?!{edge}))*+', body))


def _read_in_bulk(body: str, delimiter: str, width: int) -> list[arrow.Array]:
    names = [str(position) for position in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(body.encode()),
        arrow_csv.ReadOptions(column_names=names, block_size=2**24),
        arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    return [arrow.whole(column) for column in table.columns]


def _fitted(text: str, record: _Record, width: int) -> _Record:
    if len(record.cells) < width or (len(record.cells) > width and record.extent > width):
        raise at_line(
            record.line,
            f"{_line_at(text, record.start)} has {counted(len(record.cells), 'cell')} for "
            f"{counted(width, 'column')}. Correct or remove the row; if the table was misread, "
            "give --delimiter or --header.",
        )
    return record


def _stack(records: Iterator[_Record], width: int) -> tuple[list[arrow.Array], Ints]:
    parts = [[arrow.from_texts([])] for _ in range(width)]
    lines: list[int] = []
    while block := list(islice(records, _BLOCK_CELLS // width + 1)):
        lines.extend(record.line for record in block)
        columns = zip(*(record.cells for record in block), strict=False)
        for part, cells in zip(parts, columns, strict=False):
            part.append(arrow.from_texts(cells))
    return [pa.concat_arrays(part) for part in parts], np.array(lines, dtype=np.int64)
