"""Cut regular rows with PyArrow, and parse their plain numbers on the way.

This is only a faster way. Whatever is in doubt is declined, and is then read as text.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ordframe.arrays import LARGEST_EXACT, Bools, Floats
from ordframe.data import arrow
from ordframe.data.formats.bulk_reading import parsed_block
from ordframe.data.formats.text import line_spans
from ordframe.data.labels import MISSING_TEXT
from ordframe.data.numerals import OPTIONS
from ordframe.runtime.threads import thread_map

_BLOCK_CHARACTERS = 2**21
_LEAST_ROWS_IN_BLOCK = 200
_CELLS_PER_BYTE = 2


class Cells(NamedTuple):
    """A table's columns: as text, and by position those that are numbers."""

    texts: list[arrow.Array]
    """Of a column of numbers, only the first few cells."""
    numbers: dict[int, Floats]
    decimal: str | None
    """The decimal mark, if those numbers prove it."""


def read_in_bulk(
    text: str,
    start: int,
    delimiter: str,
    sample: Sequence[Sequence[str]],
    decimal: str | None,
    as_text: Collection[int],
) -> Cells | None:
    """Return the cells from `start` on, if each row is one line and as long as the `sample`'s."""
    width = len(sample[0])
    if any(len(row) != width for row in sample):
        return None
    first = arrow.from_texts([cell for column in zip(*sample, strict=True) for cell in column])
    mark, is_proven, is_plain = _plain_columns(first, width, delimiter, decimal)
    is_plain[list(as_text)] = False
    attempts: list[list[int]] = [np.flatnonzero(is_plain).tolist(), []] if is_plain.any() else [[]]
    for plain in attempts:
        with suppress(pa.ArrowInvalid):
            if (columns := _columns(text, start, delimiter, mark, width, plain)) is None:
                return None
            numbers = {at: columns[at] for at in plain}
            for at in plain:
                columns[at] = first.slice(at * len(sample), len(sample))
            if not plain or _are_certain(list(numbers.values()), columns, is_plain):
                return Cells(columns, numbers, mark if plain and is_proven else None)
    return None


def _are_rows_lines(block: bytes, delimiter: str, width: int) -> bool:
    """Whether every quote encloses a whole cell on one line, and few of the lines are blank."""
    if b'"' not in block and width < _LEAST_ROWS_IN_BLOCK:
        return True
    content = np.frombuffer(block, np.uint8)
    quotes, ends = (np.flatnonzero(_is_one_of(each, content)) for each in (b'"', b"\r\n"))
    # A blank line becomes a whole row of cells.
    if len(quotes) % 2 or len(ends) * width > _CELLS_PER_BYTE * len(content) + width:
        return False
    opening, closing = quotes[::2], quotes[1::2]
    outside = np.append(opening[opening > 0] - 1, closing[closing < len(content) - 1] + 1)
    is_whole = _is_one_of(f'{delimiter}\r\n"'.encode(), content[outside]).all()
    return bool(is_whole and (np.searchsorted(quotes, ends) % 2 == 0).all())


def _is_one_of(characters: bytes, content: np.ndarray) -> Bools:
    return np.asarray(reduce(np.logical_or, (content == each for each in characters)))


def _plain_columns(
    first: arrow.Array, width: int, delimiter: str, decimal: str | None
) -> tuple[str, bool, Bools]:
    """Return the likely decimal mark, whether the sample proves it, and which columns have it."""

    def matching(pattern: str) -> Bools:
        return arrow.to_mask(pc.match_substring_regex(first, f"^(?:{pattern})$")).reshape(width, -1)

    with_comma = matching(r".*\d,\d.*").any()
    mark = decimal or ("," if with_comma and delimiter != "," else ".")
    is_number = matching(rf"-?\d+([{mark}]\d+)?([eE][-+]?\d+)?")
    is_missing = arrow.is_among(first, MISSING_TEXT).reshape(width, -1)
    is_plain = (is_number | is_missing).all(axis=1) & is_number.any(axis=1)
    # 1.250 may be over a thousand, and 1,2 a list.
    is_doubtful = matching(rf"[^{mark}]*|-?[1-9]\d{{0,2}}[{mark}]\d{{3}}|{OPTIONS}")
    is_proven = decimal is not None or bool((is_number & ~is_doubtful)[is_plain].any())
    is_safe = is_proven or not (with_comma or delimiter == ";")
    return mark, is_proven, np.asarray(is_plain & is_safe)


def _columns(
    text: str, start: int, delimiter: str, mark: str, width: int, plain: list[int]
) -> list[Any] | None:
    """Return the `plain` columns as floats and the others as text, unless a row is irregular."""
    names = [str(position) for position in range(width)]
    types = dict.fromkeys(names, pa.large_string()) | dict.fromkeys(map(str, plain), pa.float64())
    parsing = csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False)
    converting = csv.ConvertOptions(
        column_types=types, null_values=MISSING_TEXT, decimal_point=mark
    )

    def parsed(part: slice) -> Any:
        block = text[part].encode()
        if not _are_rows_lines(block, delimiter, width):
            return None
        return parsed_block(block, names, parsing, converting)

    def joined(chunks: Any) -> Any:
        column = arrow.whole(chunks)
        return arrow.to_floats(column) if pa.types.is_float64(column.type) else column

    n_blank_at_end = len(text[-100:]) - len(text[-100:].rstrip("\r\n"))
    size = max(_BLOCK_CHARACTERS, 8 * width * _LEAST_ROWS_IN_BLOCK)
    parts = list(line_spans(text, start, len(text) - n_blank_at_end, size))
    tables = thread_map(parsed, parts, worthwhile=len(parts) > 1)
    if any(table is None for table in tables):
        return None
    is_long = len(parts) > width
    return thread_map(joined, pa.concat_tables(tables).columns, worthwhile=is_long)


def _are_certain(numbers: list[Floats], columns: list[arrow.Array], is_plain: Bools) -> bool:
    """Whether no number may be a long code, and no row may be empty. Only the text could tell."""
    if any(np.fmax.reduce(np.abs(each), initial=0) >= LARGEST_EXACT for each in numbers):
        return False
    empty = np.arange(len(numbers[0]))
    for each in numbers:
        if not len(empty := empty[np.isnan(each[empty])]):
            return True
    for at in np.flatnonzero(~is_plain):
        cells = pc.utf8_trim_whitespace(columns[at].take(arrow.from_numpy(empty)))
        empty = empty[arrow.is_among(cells, [""])]
    return not len(empty)
