"""The columns of a DataFrame, taken as they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ordframe.arrays import Floats
from ordframe.data import Attribute
from ordframe.data.cells import MISSING_NUMBER, MISSING_TEXT
from ordframe.data.columns import text_column
from ordframe.data.labels import label_text, matches, recoded
from ordframe.errors import DataError, excerpt, listing

_DURATIONS = {"timedelta64", "timedelta"}
_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", *_DURATIONS}
_DATES = {"datetime64", "datetime", "date", "period"}
_BOOLEANS = ["False", "True"]
_BLANKS = {*MISSING_TEXT, *MISSING_NUMBER}
_EPOCH = pd.Timestamp(0, tz="UTC")
_MOST_TYPOS = 0.05
"""The share of a column of measurements that may be no number."""


def declare_columns(frame: Any) -> list[Attribute]:
    """Return the usable columns. Categories, booleans and text are nominal; IDs are left out."""
    names = frame.columns.map(str)
    if names.has_duplicates:
        repeated = listing(list(names[names.duplicated()]))
        raise DataError(f"Several columns have the name {repeated}. Rename them.")
    attributes = (_declare(str(name), column) for name, column in frame.items())
    return [attribute for attribute in attributes if attribute.can_be_feature]


def read_columns(frame: Any, features: Sequence[Attribute]) -> Floats:
    """Return the named columns as floats. A label that training did not see counts as missing."""
    place_of = {str(name): place for place, name in enumerate(frame.columns)}
    if absent := [feature.name for feature in features if feature.name not in place_of]:
        raise DataError(f"X lacks columns that were used in training: {listing(absent)}. Add them.")
    places = np.array([place_of[feature.name] for feature in features], dtype=np.int64)
    holds_numbers = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], dtype=bool)
    is_plain = holds_numbers[places] & np.array([f.type == "numeric" for f in features], dtype=bool)
    values = np.empty((len(frame), len(features)))
    values[:, is_plain] = frame.take(places[is_plain], axis=1).to_numpy(np.float64, na_value=np.nan)
    for position in np.flatnonzero(~is_plain).tolist():
        values[:, position] = _read(frame.iloc[:, places[position]], features[position])
    return values


def _declare(name: str, column: Any) -> Attribute:
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = list(dict.fromkeys(map(label_text, column.cat.categories)))
        is_ranked = bool(column.cat.ordered)
        return Attribute(name, "nominal", labels, has_order=is_ranked, is_ranked=is_ranked)
    kind = infer_dtype(column)
    if kind in _DATES:
        return Attribute(name, "date")
    if kind in _NUMBERS or column.isna().all():
        return Attribute(name)
    if kind == "boolean":
        return Attribute(name, "nominal", list(_BOOLEANS))
    attribute = text_column(name, *_factorize(column, name)).attribute
    return Attribute(name) if attribute.type == "string" and _has_fractions(column) else attribute


def _has_fractions(column: Any) -> bool:
    """Tell measurements from IDs. One "?" is enough for pandas to read a column of them as text."""
    numbers = pd.to_numeric(_blanked(column).dropna(), errors="coerce").astype(np.float64)
    return bool(numbers.isna().mean() <= _MOST_TYPOS and (numbers % 1 > 0).any())


def _blanked(column: Any) -> Any:
    is_blank = [isinstance(value, str) and value.strip() in _BLANKS for value in column]
    return column.mask(np.array(is_blank, dtype=bool))


def _read(column: Any, feature: Attribute) -> Floats:
    if column.isna().all():  # Its dtype is then an accident.
        return np.full(len(column), np.nan)
    if feature.type == "nominal":
        return _label_codes(column, feature)
    try:
        numbers = _milliseconds(column) if feature.type == "date" else _numbers(column)
        return np.asarray(numbers.to_numpy(dtype=np.float64, na_value=np.nan))
    except (TypeError, ValueError) as fault:
        raise DataError(
            f"The column {excerpt(feature.name)} must be of the type {feature.type} "
            f"({str(fault).splitlines()[0]}). Correct it, or leave the value missing."
        ) from fault


def _label_codes(column: Any, feature: Attribute) -> Floats:
    codes, labels = _factorize(column, feature.name)
    holds_numbers = infer_dtype(column) in _NUMBERS
    if holds_numbers and feature.labels == _BOOLEANS:
        return recoded(codes, matches(labels, ["0", "1"]))
    if holds_numbers and np.isnan(pd.to_numeric(feature.labels, errors="coerce")).all():
        raise DataError(
            f"The column {excerpt(feature.name)} holds numbers, but its labels are "
            f"{listing(feature.labels)}. Give labels, not codes."
        )
    return recoded(codes, matches(labels, feature.labels))


def _milliseconds(column: Any) -> Any:
    if infer_dtype(column) in _NUMBERS:
        raise TypeError("it holds numbers")
    if infer_dtype(column) == "period":
        column = pd.PeriodIndex(column).to_timestamp()
    return (pd.to_datetime(column, utc=True) - _EPOCH) / pd.Timedelta(milliseconds=1)


def _numbers(column: Any) -> Any:
    if infer_dtype(column) in _DATES:
        raise TypeError("it holds dates")
    if infer_dtype(column) in _DURATIONS:
        return pd.to_timedelta(column).dt.total_seconds()
    return pd.to_numeric(_blanked(column))


def _factorize(column: Any, name: str) -> tuple[Floats, list[str]]:
    try:
        codes, values = pd.factorize(column)
    except TypeError as fault:
        raise DataError(
            f"The column {excerpt(name)} holds lists or the like ({fault}). Drop or expand it."
        ) from fault
    return np.where(codes < 0, np.nan, codes), [label_text(value) for value in values]
