"""Decide what a column of text holds: numbers, dates, labels, or numbers with a typo.

Cells that were typed into a file may be misspelled, so their spellings are merged. A frame's text
has passed through a program, and is taken as spelled.
"""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ordframe.arrays import Floats, Ints
from ordframe.data import arrow, numerals
from ordframe.data.arrow import blanked, is_among
from ordframe.data.attribute import Attribute
from ordframe.data.columns import (
    Column,
    date_column,
    label_column,
    string_column,
    text_column,
)
from ordframe.data.dates import DateFormat, to_milliseconds
from ordframe.data.labels import (
    MISSING_NUMBER,
    MISSING_TEXT,
    code_counts,
    folded,
    number_in,
    places_in,
    recoded,
    whole_codes,
)
from ordframe.data.row_ids import with_ids_marked
from ordframe.data.spellings import usual_spellings
from ordframe.data.spreadsheet_text import from_text
from ordframe.errors import DataError, at_line, excerpt, listing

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
# A number would lose a leading zero, and round off a long run of digits.
_CODE = r"^(0\d+|\d{17,})$"
_MOST_NUMBERED_LABELS = 30
_MOST_TYPOS = 10


def blanked_as_numbers(cells: arrow.Array) -> arrow.Array:
    """Return the cells with null in the place of all that can mean a missing number."""
    return blanked(cells, MISSING_TEXT + MISSING_NUMBER)


def without_words(cells: arrow.Array, codes: Sequence[str]) -> arrow.Array:
    """Empty the cells that hold a word for a missing value, so that numbers can be numbers."""
    words = [code for code in codes if number_in(code) is None]
    if not words:
        return cells
    places, distinct = arrow.encoded(cells)
    texts = distinct.to_pylist()
    is_word = places_in(texts, words) >= 0
    kept = arrow.from_texts(
        ["" if gone else text for text, gone in zip(texts, is_word, strict=True)]
    )
    return kept.take(arrow.from_numpy(whole_codes(places), np.isnan(places)))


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
    # Few labels that all differ may yet repeat, once their spellings are merged.
    if column.attribute.type == "nominal" or (
        len(texts) <= _MOST_NUMBERED_LABELS and len(set(map(folded, texts))) < len(texts)
    ):
        column = _with_spellings_merged(name, codes, texts)
    remarks = list(column.remarks)
    has_numbers = numerals.is_any_number(arrow.from_texts(texts)).any()
    if has_numbers and _mixes_numbers_and_text(name, blanked_as_numbers(known), lines, marks):
        remarks.append(f"{excerpt(name)} holds both numbers and text, so all were read as text.")
    absent = cells.filter(known.is_null()).unique().to_pylist() if known.null_count else []
    if markers := sorted(set(absent) - {"", "?"}):
        remarks.append(
            f"In {excerpt(name)}, {listing(markers)} was read as missing. --nominal keeps it."
        )
    return replace(column, remarks=remarks)


def listed_column(
    name: str, cells: arrow.Array, listed: Sequence[str], markers: Sequence[str] = MISSING_TEXT
) -> Column:
    """Return text whose labels the user has listed. They are labels, whatever they look like."""
    codes, texts = coded_text(cells)
    is_missing = [text.strip() in markers and text not in listed for text in texts]
    codes = recoded(codes, np.where(is_missing, np.nan, np.arange(len(texts))))
    return _with_spellings_merged(name, codes, texts, listed)


def spelled_column(name: str, cells: arrow.Array, trained: Attribute | None) -> Column:
    """Return a frame's text as numbers or dates if it all is, and otherwise as it is spelled."""
    codes, distinct = arrow.encoded(cells)
    texts = distinct.to_pylist()
    trimmed = pc.utf8_trim_whitespace(distinct.cast(pa.large_string()))
    codes = recoded(codes, np.where(is_among(trimmed, [""]), np.nan, np.arange(len(texts))))
    if trained and trained.type == "nominal" and trained.cuts is None:
        return label_column(name, codes, texts)
    is_numeric = trained is not None and trained.type != "date"
    if (values := _spelled_numbers(name, codes, trimmed, is_numeric)) is not None:
        [attribute] = with_ids_marked([Attribute(name)], [values])
        return Column(attribute, values)  # Even `fit` leaves out a counter that is held as text.
    places, words = arrow.coded(blanked(trimmed, MISSING_TEXT))
    return _as_dates(name, recoded(codes, places), words) or text_column(name, codes, texts)


def _spelled_numbers(
    name: str, codes: Floats, distinct: arrow.Array, is_numeric: bool
) -> Floats | None:
    """Return coded text as numbers, unless that would lose what tells its labels apart.

    One "?" is enough for pandas to hold a column of measurements as text.
    """
    counts = code_counts(codes, n_codes=len(distinct))
    known = blanked_as_numbers(distinct)
    is_number = numerals.is_number(known, ".")
    spelled = known.take(arrow.from_numpy(np.flatnonzero(is_number)))
    numbers = numerals.readings(spelled, (".",)).get(".")
    if numbers is None or not (len(numbers) or is_numeric or not counts.any()):
        return None
    are_many = len(numbers) > _MOST_NUMBERED_LABELS
    are_measurements = are_many or bool((numbers != numbers.round()).any())
    strays = np.flatnonzero(arrow.to_mask(known.is_valid()) & ~is_number)
    if len(strays):
        if is_numeric or (are_measurements and _are_typos(counts[strays].sum(), counts.sum())):
            raise DataError(
                f"The column {excerpt(name)} must be of the type numeric, but holds "
                f"{excerpt(distinct[strays[0]].as_py())}. Correct it, leave it missing, or make "
                "the column categorical."
            )
        return None
    are_labels = (
        arrow.to_mask(pc.match_substring_regex(spelled, _CODE)).any()
        or (not are_many and len(np.unique(numbers)) < len(numbers))
        or (not are_measurements and is_among(distinct, MISSING_NUMBER).any())
    )
    if are_labels and not is_numeric:
        return None
    values = np.full(len(distinct), np.nan)
    values[is_number] = numbers
    return recoded(codes, values)


def _are_typos(n_strays: int, n_cells: int) -> bool:
    return n_strays <= min(_MOST_TYPOS, math.ceil(n_cells / 20)) and 2 * n_strays < n_cells


def _with_spellings_merged(
    name: str, codes: Floats, texts: list[str], listed: Sequence[str] = ()
) -> Column:
    """Return text as labels, with each stray spelling read as the usual one."""
    counts = code_counts(codes, n_codes=len(texts)).tolist()
    usual = usual_spellings(
        name, {text: n for text, n in zip(texts, counts, strict=True) if n}, listed
    )
    column = label_column(name, codes, [usual.get(text, text) for text in texts])
    merges = [f"{excerpt(stray)} as {excerpt(spelling)}" for stray, spelling in usual.items()]
    remark = (
        f"In {excerpt(name)}, spellings of one label were merged, reading "
        f"{', '.join(merges[:8])}{' and more' * (len(merges) > 8)}. --nominal keeps them apart."
    )
    return replace(column, remarks=[remark]) if merges else column


def _as_dates(name: str, codes: Floats, texts: list[str]) -> Column | None:
    parsers: list[Callable[[str], float]] = []
    if not texts:
        return None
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
        return True
    is_number = max((numerals.is_number(cells, mark) for mark in marks), key=np.count_nonzero)
    strays = np.flatnonzero(is_known & ~is_number)
    if not len(strays):  # They are all numbers, but not of one unit.
        strays = numerals.other_units(cells)
    distinct = cells.take(arrow.from_numpy(np.flatnonzero(is_any_number))).unique().to_pylist()
    could_be_labels = len(distinct) <= _MOST_NUMBERED_LABELS and all(map(str.isdigit, distinct))
    if not len(strays) or (could_be_labels and not _are_typos(len(strays), len(cells))):
        return True
    row = int(strays[0])
    option = "--nominal" if is_number[row] or not is_any_number[row] else "--decimal or --nominal"
    raise at_line(
        lines[row],
        f"{excerpt(cells[row].as_py())} does not fit the numbers in {excerpt(name)}. Correct or "
        f"empty the cell, remove its row, or say how to read the column with {option}.",
    )
