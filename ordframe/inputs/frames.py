"""The columns of a DataFrame, taken as they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ordframe.arrays import Floats
from ordframe.data import Attribute
from ordframe.data.labels import matches, recoded
from ordframe.data.tables.columns import text_column
from ordframe.data.wording import excerpt, label_text, listing
from ordframe.errors import DataError

_DURATIONS = {"timedelta64", "timedelta"}
_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", *_DURATIONS}
_DATES = {"datetime64", "datetime", "date"}
_EPOCH = pd.Timestamp(0, tz="UTC")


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
    kind = pd.api.types.infer_dtype(column)
    if kind in _DATES:
        return Attribute(name, "date")
    if kind in _NUMBERS or column.isna().all():
        return Attribute(name)
    if kind == "boolean":
        return Attribute(name, "nominal", ["False", "True"])
    return text_column(name, *_factorize(column, name)).attribute


def _read(column: Any, feature: Attribute) -> Floats:
    if feature.type == "nominal":
        codes, labels = _factorize(column, feature.name)
        return recoded(codes, matches(labels, feature.labels))
    try:
        if feature.type == "date":
            column = (pd.to_datetime(column, utc=True) - _EPOCH) / pd.Timedelta(milliseconds=1)
        elif pd.api.types.infer_dtype(column) in _DURATIONS:
            column = pd.to_timedelta(column).dt.total_seconds()
        return np.asarray(pd.to_numeric(column).to_numpy(dtype=np.float64, na_value=np.nan))
    except (TypeError, ValueError) as fault:
        raise DataError(
            f"The column {excerpt(feature.name)} was {feature.type} in training, and is not here "
            f"({str(fault).splitlines()[0]}). Correct the value, or leave it missing."
        ) from fault


def _factorize(column: Any, name: str) -> tuple[Floats, list[str]]:
    try:
        codes, values = pd.factorize(column.array)
    except TypeError as fault:
        raise DataError(
            f"The column {excerpt(name)} holds lists or the like ({fault}). Drop or expand it."
        ) from fault
    return np.where(codes < 0, np.nan, codes), [label_text(value) for value in values]
