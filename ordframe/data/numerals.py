"""Read a column of text as numbers, with a decimal point or a decimal comma."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ordframe.arrays import Bools, Floats, Ints
from ordframe.data import arrow

MARKS = (".", ",")

OPTIONS = r"[1-9]\d?(,[1-9]\d?)*"
"""The numbers of the options that someone ticked in answer to a question."""

_OTHER_MARK = {".": ",", ",": "."}
_GAPS = " '\u00a0\u202f\u2019"
_MINUS = "\u2212"
_SIGNS = "%$€£¥"
_UNIT = f"[ \u00a0]?[{_SIGNS}][ \u00a0]?"
_FIRST_LOOK = 64
_MOST_LISTS = 256


def _pattern(mark: str) -> str:
    group = f"[{_OTHER_MARK[mark]}{_GAPS}]"
    digits = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+"
    sign = f"[-+{_MINUS}]?"
    return rf"(?i)^{sign}({_UNIT}{sign})?(({digits})(e[-+]?\d+)?|inf|infinity)({_UNIT})?$"


def is_number(cells: arrow.Array, mark: str) -> Bools:
    """Return which cells are numbers with this decimal mark."""
    return arrow.to_mask(pc.match_substring_regex(cells, _pattern(mark)))


def is_any_number(cells: arrow.Array) -> Bools:
    """Return which cells are numbers with either decimal mark."""
    return is_number(cells, ".") | is_number(cells, ",")


def are_lists(cells: arrow.Array, *, ascending: bool) -> bool:
    """Whether cells such as "1,3" could list the options that someone ticked."""
    if not all(re.fullmatch(OPTIONS, text) for text in cells.slice(0, 3).drop_null().to_pylist()):
        return False
    texts = cells.drop_null().unique().slice(0, _MOST_LISTS + 1).to_pylist()
    if len(texts) > _MOST_LISTS or not all(re.fullmatch(OPTIONS, text) for text in texts):
        return False
    lists = [list(map(int, text.split(","))) for text in texts if "," in text]
    if not ascending:
        return bool(lists) and all(len(set(each)) == len(each) for each in lists)
    are_halves = all(each[1:] == [5] for each in lists)
    return len(lists) > 1 and not are_halves and all(each == sorted(set(each)) for each in lists)


def readings(cells: arrow.Array, marks: tuple[str, ...]) -> dict[str, Floats]:
    """Return the column's numbers under each decimal mark that suits all its cells."""
    first = cells.slice(0, _FIRST_LOOK)
    suited = [
        mark for mark in marks if is_number(first, mark).sum() == len(first) - first.null_count
    ]
    if "." in suited:
        with suppress(pa.ArrowInvalid):
            plain = arrow.to_floats(cells.cast(pa.float64()))
            if suited == ["."] or not pc.any(pc.match_substring(cells, ".")).as_py():
                return dict.fromkeys(suited, plain)
    found = {mark: _reading(cells, mark) for mark in suited}
    return {mark: values for mark, values in found.items() if values is not None}


def _reading(cells: arrow.Array, mark: str) -> Floats | None:
    if is_number(cells, mark).sum() < len(cells) - cells.null_count or len(other_units(cells)):
        return None
    bare = pc.replace_substring_regex(cells, f"{_UNIT}|[{_OTHER_MARK[mark]}{_GAPS}]", "")
    plain = pc.replace_substring(pc.replace_substring(bare, mark, "."), _MINUS, "-")
    try:
        return arrow.to_floats(plain.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def units(cells: arrow.Array) -> arrow.Array:
    """Return each number's percent or currency sign, which may be empty."""
    return pc.replace_substring_regex(cells, f"[^{_SIGNS}]+", "")


def other_units(cells: arrow.Array) -> Ints:
    """Return the rows whose sign is not that of the first number: 5% and 5 cannot be compared."""
    codes = arrow.coded(units(cells))[0]
    return np.flatnonzero(codes > 0)


def first_difference(found: dict[str, Floats]) -> int | None:
    """Return the first row that the two decimal marks read differently."""
    point, comma = found["."], found[","]
    differing = np.flatnonzero((point != comma) & ~np.isnan(point))
    return int(differing[0]) if len(differing) else None
