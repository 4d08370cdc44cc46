"""Columns on their way into a `Dataset`, and the rules that all kinds of table share."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import DEFAULT_DATE_FORMAT, Attribute
from ordframe.data.dataset import Dataset
from ordframe.data.dates import EARLIEST, LATEST
from ordframe.data.labels import folded, recoded, texts_as_labels
from ordframe.data.limits import check_cells
from ordframe.errors import DataError, excerpt, listing

WEIGHT_COLUMN = "(weight)"
"""The column that holds row weights in a CSV or Parquet file."""

_MOST_RARE_LABELS = 100
_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|(row[ _.-]?)?(no|nr)\.?|row|#|unnamed: 0)|.*[a-z]I[Dd]|"
)


@dataclass(frozen=True)
class Column:
    """One column's declaration and values."""

    attribute: Attribute
    values: Floats
    contents: list[str] | list[Dataset] | None = None
    remarks: list[str] = field(default_factory=list)


def number_column(name: str, values: Floats, *, is_named: bool = True) -> Column:
    """Return a numeric column. Row numbers are marked, since they give away a sorted class."""
    is_id = (not is_named or bool(_ID_NAME.fullmatch(name))) and _can_number_rows(values)
    return Column(Attribute(name, is_id=is_id), values)


def _can_number_rows(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    are_distinct = len(np.unique(known)) == len(known) > max(2, len(values) / 2)
    return are_distinct and bool((known == known.round()).all())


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
    """Return text as labels, or as strings if it hardly ever repeats."""
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(texts))
    n_known, n_distinct = counts.sum(), np.count_nonzero(counts)
    if n_distinct > max(_MOST_RARE_LABELS, 0.9 * n_known):
        return string_column(name, codes, texts)
    spellings = defaultdict(list)
    for code in np.flatnonzero(counts).tolist():
        spellings[folded(texts[code])].append(code)
    if len(spellings) == n_known > 1:
        return string_column(name, codes, texts)
    new_codes = list(range(len(texts)))
    merges: list[str] = []
    for group in (group for group in spellings.values() if len(group) > 1):
        usual = max(group, key=lambda code: (counts[code], texts[code]))
        for code in group:
            new_codes[code] = usual
        others = [texts[code] for code in group if texts[code] != texts[usual]]
        merges.extend(f"{excerpt(other)} as {excerpt(texts[usual])}" for other in others)
    column = label_column(name, recoded(codes, new_codes), texts)
    if not merges:
        return column
    remark = (
        f"In {excerpt(name)}, spellings of one label were merged, reading "
        f"{', '.join(merges[:8])}{' and more' * (len(merges) > 8)}. --nominal keeps them apart."
    )
    return replace(column, remarks=[remark])


def assemble(relation: str, columns: list[Column]) -> Dataset:
    """Put columns side by side."""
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
            weights = checked_weights(column.values if is_numeric else weights * np.nan)
    return Dataset(
        relation,
        [column.attribute for column in kept],
        np.array([column.values for column in kept]).T,
        weights,
        {each.attribute.name: each.contents for each in kept if each.contents is not None},
        remarks=tuple(remark for column in kept for remark in column.remarks),
    )


def checked_weights(weights: Floats) -> Floats:
    """Return row weights, if each is a number from 0 up."""
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise DataError(f"the weight of row {bad[0] + 1} is not a number from 0 up. Correct it.")
    return weights
