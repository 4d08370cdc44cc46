"""The columns of a DataFrame, taken as they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ordframe.arrays import Floats
from ordframe.data import Attribute
from ordframe.data.labels import matches, recoded
from ordframe.data.wording import excerpt
from ordframe.errors import DataError

_NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "empty", "timedelta64"}
_DATES = {"datetime64", "datetime", "date"}
_EPOCH = pd.Timestamp(0, tz="UTC")


def declare_columns(frame: Any) -> list[Attribute]:
    """Return an attribute per column. Categories, text and booleans are nominal."""
    return [_declare(str(name), column) for name, column in frame.items()]


def read_columns(frame: Any, features: Sequence[Attribute]) -> Floats:
    """Return the columns as floats. A label that training did not see counts as missing."""
    values = np.empty(frame.shape)
    is_plain = np.array(
        [
            feature.type == "numeric" and dtype.kind in "iuf"
            for feature, dtype in zip(features, frame.dtypes, strict=True)
        ],
        dtype=bool,
    )
    plain = frame if is_plain.all() else frame.iloc[:, is_plain]
    values[:, is_plain] = plain.to_numpy(dtype=np.float64, na_value=np.nan)
    for position in np.flatnonzero(~is_plain):
        values[:, position] = _read(frame.iloc[:, position], features[position])
    return values


def _declare(name: str, column: Any) -> Attribute:
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = list(dict.fromkeys(map(str, column.cat.categories)))
        is_ranked = bool(column.cat.ordered)
        return Attribute(name, "nominal", labels, has_order=is_ranked, is_ranked=is_ranked)
    kind = pd.api.types.infer_dtype(column)
    if kind in _DATES:
        return Attribute(name, "date")
    if kind in _NUMBERS or column.isna().all():
        return Attribute(name)
    labels = sorted(set(_factorize(column, name)[1]))
    return Attribute(name, "nominal", labels, has_order=False)


def _read(column: Any, feature: Attribute) -> Floats:
    if feature.type == "nominal":
        codes, labels = _factorize(column, feature.name)
        return recoded(codes, matches(labels, feature.labels))
    try:
        if feature.type == "date":
            column = pd.to_datetime(column, utc=True) - _EPOCH
        if column.dtype.kind == "m":
            column = column / pd.Timedelta(milliseconds=1)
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
    return codes, [str(value) for value in values]
