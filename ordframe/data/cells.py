"""Decide what a column of typed cells holds when it is not all numbers: dates, labels or a typo."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import numpy as np
import pyarrow.compute as pc

from ordframe.arrays import Bools, Floats, Ints
from ordframe.data import arrow, numerals
from ordframe.data.columns import Column, date_column, string_column, text_column
from ordframe.data.dates import DateFormat, to_milliseconds
from ordframe.data.labels import recoded
from ordframe.data.spreadsheet_text import from_text
from ordframe.errors import at_line, excerpt, listing

MISSING_TEXT = ("", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")
# These can be labels too, as in None, Mild, Severe.
MISSING_NUMBER = ("-", "--", "\u2013", "\u2014", ".", "na", "n.a.", "None", "missing")

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LOCAL_DAYS = (
    "d/M/y",
    "M/d/y",
    "d.M.y",
    "d-M-y",
    "M-d-y",
    "y/M/d",
    "d MMM y",
    "d-MMM-y",
    "MMM d, y",
)
_LOCAL_DATE = re.compile(r"(?=.*\d{4}|\d\d?[/-]\w+[/-]\d\d\b)\w+[/. -]\w+,?[/. -]\d+( [\d:]+)?")
_TIMES = ("", " H:mm", " H:mm:ss")
_MOST_NUMBERED_LABELS = 30
_MOST_TYPOS = 10


def is_among(cells: arrow.Array, texts: Sequence[str]) -> Bools:
    """Return which cells hold one of the texts."""
    return arrow.to_mask(pc.is_in(cells, value_set=arrow.from_texts(texts)))


def blanked(cells: arrow.Array, markers: Sequence[str]) -> arrow.Array:
    """Return the cells with null in the place of each marker."""
    is_marker = is_among(cells, markers)
    return (
        cells.take(arrow.from_numpy(np.arange(len(cells)), is_marker)) if is_marker.any() else cells
    )


def blanked_as_numbers(cells: arrow.Array) -> arrow.Array:
    """Return the cells with null in the place of all that can mean a missing number."""
    return blanked(cells, MISSING_TEXT + MISSING_NUMBER)


def coded_text(cells: arrow.Array) -> tuple[Floats, list[str]]:
    """Return cells as codes and their texts, less the apostrophes that guard against formulas."""
    codes, texts = arrow.coded(cells)
    return codes, [from_text(text) for text in texts]


def non_numeric_column(
    name: str, cells: arrow.Array, lines: Ints, marks: tuple[str, ...]
) -> Column:
    """Return a column of dates, labels or strings, or refuse one of numbers with a stray cell."""
    known = blanked(cells, MISSING_TEXT)
    codes, texts = coded_text(known)
    if column := _as_dates(name, codes, texts):
        return column
    column = text_column(name, codes, texts)
    remarks = list(column.remarks)
    if _mixes_numbers_and_text(name, blanked_as_numbers(known), lines, marks):
        remarks.append(f"{excerpt(name)} holds both numbers and text, so all were read as text.")
    if markers := sorted(set(cells.filter(known.is_null()).unique().to_pylist()) - {"", "?"}):
        remarks.append(
            f"In {excerpt(name)}, {listing(markers)} was read as missing. --nominal keeps it."
        )
    return replace(column, remarks=remarks)


def _as_dates(name: str, codes: Floats, texts: list[str]) -> Column | None:
    parsers: list[Callable[[str], float]] = []
    if all(map(_ISO_DATE.match, texts)):
        parsers = [lambda text: to_milliseconds(datetime.fromisoformat(text))]
    elif all(map(_LOCAL_DATE.fullmatch, texts)):
        parsers = [DateFormat(day + time).parse for day in _LOCAL_DAYS for time in _TIMES]
    found = set()
    for parse in parsers:
        with suppress(ValueError, OverflowError):
            found.add(tuple(map(parse, texts)))
    if len(found) > 1:
        remark = (
            f"The dates in {excerpt(name)}, such as {excerpt(texts[0])}, could be day first or "
            "month first, so they were kept as text. Write them as 2024-12-31."
        )
        return replace(string_column(name, codes, texts), remarks=[remark])
    return date_column(name, recoded(codes, found.pop())) if found else None


def _mixes_numbers_and_text(
    name: str, cells: arrow.Array, lines: Ints, marks: tuple[str, ...]
) -> bool:
    """Tell labels such as 1, 2, 3+ from numbers with a typo, which are an error."""
    is_known, is_any_number = arrow.to_mask(cells.is_valid()), numerals.is_any_number(cells)
    if 2 * is_any_number.sum() <= is_known.sum():
        return bool(is_any_number.any())
    is_number = max((numerals.is_number(cells, mark) for mark in marks), key=np.count_nonzero)
    strays = np.flatnonzero(is_known & ~is_number)
    if not len(strays):  # They are all numbers, but not of one unit.
        strays = numerals.other_units(cells)
    distinct = cells.take(arrow.from_numpy(np.flatnonzero(is_any_number))).unique().to_pylist()
    could_be_labels = len(distinct) <= _MOST_NUMBERED_LABELS and all(map(str.isdigit, distinct))
    are_typos = len(strays) <= min(_MOST_TYPOS, math.ceil(len(cells) / 20))
    if not len(strays) or (could_be_labels and not are_typos):
        return True
    row = int(strays[0])
    option = "--nominal" if is_number[row] or not is_any_number[row] else "--decimal or --nominal"
    raise at_line(
        lines[row],
        f"{excerpt(cells[row].as_py())} does not fit the numbers in {excerpt(name)}. Correct or "
        f"empty the cell, remove its row, or say how to read the column with {option}.",
    )
