"""Check the columns that describe a study's design: its groups, counts and weights."""

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data.limits import MAX_COUNTED_CELLS, check_cells
from ordframe.data.table import Table
from ordframe.errors import DataError, counted, excerpt


def check_groups(data: Table, name: str) -> None:
    """Refuse a row without a group, which might belong to any of them."""
    if len(blank := np.flatnonzero(np.isnan(data.values_of([data.index(name)])))):
        raise DataError(
            f"The group column {excerpt(name)} is empty in {counted(len(blank), 'row')}, first in "
            f"row {blank[0] + 1}. Give every row its group, or remove those rows."
        )


def amounts(data: Table, name: str, kind: str) -> Floats:
    """Return a column of numbers from 0 up, each of which is a `kind`: a count or a weight."""
    position = data.index(name)
    if data.attributes[position].type != "numeric":
        raise DataError(f"The {kind}s in {excerpt(name)} are not numbers. Name another column.")
    values = data.values_of([position])[:, 0]
    for row in np.flatnonzero(~(np.isfinite(values) & (values >= 0))):
        value = "missing" if np.isnan(values[row]) else f"{values[row]:g}"
        raise DataError(
            f"The {kind} in row {row + 1} of {excerpt(name)} is {value}. Make it a number "
            "from 0 up."
        )
    return values


def rows_by_count(data: Table, name: str) -> Ints:
    """Return each row's position as many times as its count says."""
    counts = amounts(data, name, "count")
    for row in np.flatnonzero(counts != counts.round()):
        raise DataError(
            f"The count in row {row + 1} of {excerpt(name)} is {counts[row]:g}, not a whole "
            "number. Correct it, or if the column holds weights, name it with --weights."
        )
    check_cells(sum(map(int, counts)), len(data.attributes), MAX_COUNTED_CELLS)
    return np.repeat(np.arange(len(data)), counts.astype(np.int64))
