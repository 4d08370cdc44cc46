"""Columns on their way into a `Table`, and the rules that all kinds of table share."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import DEFAULT_DATE_FORMAT, Attribute
from ordframe.data.dates import EARLIEST, LATEST
from ordframe.data.labels import texts_as_labels, used_codes
from ordframe.data.limits import check_cells
from ordframe.data.row_ids import with_ids_marked
from ordframe.data.storage import RowBlocks
from ordframe.data.table import Table
from ordframe.data.weights import checked_weights
from ordframe.errors import DataError, excerpt, listing

WEIGHT_COLUMN = "(weight)"
"""The column that holds row weights in a CSV or Parquet file."""

_MOST_RARE_LABELS = 100


@dataclass(frozen=True)
class Column:
    """One column's declaration and values."""

    attribute: Attribute
    values: Floats
    contents: list[str] | list[Table] | None = None
    remarks: list[str] = field(default_factory=list)


def date_column(name: str, milliseconds: Floats) -> Column:
    """Return a date column, with the shortest ISO pattern that keeps its values."""
    known = milliseconds[~np.isnan(milliseconds)]
    if ((known < EARLIEST) | (known > LATEST)).any():
        raise DataError(f"{excerpt(name)} has a date outside the years 1 to 9999. Correct it.")
    pattern = "yyyy-MM-dd"
    if (known % 86_400_000).any():
        pattern = DEFAULT_DATE_FORMAT + (".SSS" if (known % 1000).any() else "")
    return Column(Attribute(name, "date", date_format=pattern), milliseconds)


def label_column(name: str, codes: Floats, texts: Sequence[str]) -> Column:
    """Return text as labels, exactly as it is spelled."""
    return Column(*texts_as_labels(Attribute(name), codes, texts))


def string_column(name: str, codes: Floats, texts: Sequence[str]) -> Column:
    """Return text that is not to be a feature."""
    return Column(Attribute(name, "string"), codes, list(texts))


def text_column(name: str, codes: Floats, texts: Sequence[str]) -> Column:
    """Return text as labels, exactly as it is spelled, or as strings if it hardly ever repeats."""
    n_known, n_distinct = np.count_nonzero(~np.isnan(codes)), len(used_codes(codes))
    if n_distinct > max(_MOST_RARE_LABELS, 0.9 * n_known) or n_distinct == n_known > 1:
        return string_column(name, codes, texts)
    return label_column(name, codes, texts)


def assemble(
    relation: str, columns: list[Column], *, finds_ids: bool = True, unnamed: Collection[str] = ()
) -> Table:
    """Put columns side by side. `unnamed` holds the made-up names of those that had none."""
    counts = Counter(column.attribute.name for column in columns)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise DataError(f"more than one column is named {listing(repeated)}. Rename the others.")
    kept = [column for column in columns if column.attribute.name != WEIGHT_COLUMN]
    if not kept:
        raise DataError("the table has no columns. Add some.")
    check_cells(len(kept[0].values), len(kept))
    weights = np.ones(len(kept[0].values))
    for column in columns:
        if column.attribute.name == WEIGHT_COLUMN:
            is_numeric = column.attribute.type == "numeric"
            weights = checked_weights(column.values if is_numeric else np.nan, len(weights))
    attributes = [column.attribute for column in kept]
    values = [column.values for column in kept]
    return Table(
        relation,
        with_ids_marked(attributes, values, unnamed) if finds_ids else attributes,
        RowBlocks.of_columns(values),
        weights,
        {each.attribute.name: each.contents for each in kept if each.contents is not None},
        remarks=tuple(remark for column in kept for remark in column.remarks),
    )


def is_frame(value: object) -> bool:
    """Return whether something is a table of pandas, polars or Arrow, importing none of them."""
    return hasattr(type(value), "__arrow_c_stream__") and hasattr(value, "columns")
