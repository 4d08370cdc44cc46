"""Cut regular rows with PyArrow, and parse their plain numbers on the way.

This is only a faster way. Whatever is in doubt is declined, and is then read as text.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ordframe.arrays import Bools, Floats
from ordframe.data import arrow
from ordframe.data.labels import MISSING_TEXT
from ordframe.data.numerals import LARGEST_EXACT, OPTIONS
from ordframe.runtime.threads import arrow_threads, thread_map

_BLOCK_BYTES = 2**22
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
    body: memoryview,
    delimiter: str,
    sample: Sequence[Sequence[str]],
    decimal: str | None,
    as_text: Collection[int],
) -> Cells | None:
    """Return the cells of rows that are one line each and all as long as those in `sample`."""
    width, content = len(sample[0]), np.frombuffer(body, np.uint8)
    if any(len(row) != width for row in sample) or not _are_rows_lines(content, delimiter, width):
        return None
    first = arrow.from_texts([cell for column in zip(*sample, strict=True) for cell in column])
    mark, is_proven, is_plain = _plain_columns(first, width, delimiter, decimal)
    is_plain[list(as_text)] = False
    attempts: list[list[int]] = [np.flatnonzero(is_plain).tolist(), []] if is_plain.any() else [[]]
    for plain in attempts:
        with suppress(pa.ArrowInvalid), arrow_threads(len(body)):
            columns = _columns(body, delimiter, mark, width, plain)
            numbers = {at: arrow.to_floats(columns[at]) for at in plain}
            for at in plain:
                columns[at] = first.slice(at * len(sample), len(sample))
            if not plain or _are_certain(list(numbers.values()), columns, is_plain):
                return Cells(columns, numbers, mark if plain and is_proven else None)
    return None


def _are_rows_lines(content: np.ndarray, delimiter: str, width: int) -> bool:
    """Whether every quote encloses a whole cell on one line, and few of the lines are blank."""
    quotes = np.flatnonzero(content == ord('"'))
    if not len(quotes) and width < _LEAST_ROWS_IN_BLOCK:
        return True
    ends = np.flatnonzero(content <= ord("\r"))
    ends = ends[np.isin(content[ends], list(b"\r\n"))]
    # A blank line becomes a whole row of cells.
    if len(quotes) % 2 or len(ends) * width > _CELLS_PER_BYTE * len(content) + width:
        return False
    opening, closing = quotes[::2], quotes[1::2]
    outside = np.append(opening[opening > 0] - 1, closing[closing < len(content) - 1] + 1)
    is_whole = np.isin(content[outside], list(f'{delimiter}\r\n"'.encode())).all()
    return bool(is_whole and (np.searchsorted(quotes, ends) % 2 == 0).all())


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
    body: memoryview, delimiter: str, mark: str, width: int, plain: list[int]
) -> list[arrow.Array]:
    names = [str(position) for position in range(width)]
    types = dict.fromkeys(names, pa.large_string()) | dict.fromkeys(map(str, plain), pa.float64())
    block_size = min(max(_BLOCK_BYTES, 8 * width * _LEAST_ROWS_IN_BLOCK), 2**30)
    table = csv.read_csv(
        pa.BufferReader(body),
        csv.ReadOptions(column_names=names, block_size=block_size),
        csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=types, null_values=MISSING_TEXT, decimal_point=mark),
    )
    return thread_map(arrow.whole, table.columns, worthwhile=len(body) > width * _BLOCK_BYTES // 8)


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
