"""Convert to and from pandas, where an ordered Categorical carries the order of the labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from ordframe.data import arrow
from ordframe.data.attribute import Attribute
from ordframe.data.dataset import Dataset
from ordframe.data.tables.columns import assemble, checked_weights
from ordframe.data.tables.typed import typed_column
from ordframe.data.wording import label_text
from ordframe.errors import UsageError


def to_pandas(data: Dataset) -> pd.DataFrame:
    """Return one column per attribute."""
    frame = pd.DataFrame({each.name: _series(data, each) for each in data.attributes})
    frame.attrs["relation"] = data.relation
    return frame


def _series(data: Dataset, attribute: Attribute) -> pd.Series:
    column = data.values[:, data.index(attribute.name)]
    if attribute.type == "numeric":
        return pd.Series(column)
    if attribute.type == "date":
        return pd.Series(column.astype("datetime64[ms]")).dt.tz_localize("UTC")
    if attribute.type == "nominal":
        codes = np.nan_to_num(column, nan=-1).astype(np.int64)
        return pd.Series(
            pd.Categorical.from_codes(codes, attribute.labels, data.is_ordered(attribute))
        )
    dtype = "string" if attribute.type == "string" else object
    return pd.Series(data.column(attribute.name), dtype=dtype)


def from_pandas(frame: pd.DataFrame, weights: ArrayLike | None) -> Dataset:
    """Return a frame's columns, without its index, as a `Dataset`."""
    if not isinstance(frame, pd.DataFrame):
        raise UsageError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    columns = [typed_column(str(name), _cells(series)) for name, series in frame.items()]
    data = assemble(str(frame.attrs.get("relation", "data")), columns)
    if weights is None:
        return data
    numbers = np.array(weights, dtype=np.float64)
    if numbers.shape != (len(data),):
        raise UsageError(f"Give one weight for each of the {len(data):,} rows.")
    return replace(data, weights=checked_weights(numbers))


def _cells(series: pd.Series) -> arrow.Array:
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    if isinstance(series.dtype, pd.CategoricalDtype):  # Its categories may be intervals, or mixed.
        codes, labels = series.cat.codes.to_numpy(), [*map(label_text, series.cat.categories)]
        indices = arrow.from_numpy(codes, codes < 0)
        return pa.DictionaryArray.from_arrays(
            indices, arrow.from_texts(labels), ordered=series.cat.ordered
        )
    try:
        return arrow.whole(pa.chunked_array(pa.array(series)))
    except (pa.ArrowException, OverflowError):  # Values of several types are read as their text.
        return pa.array(
            series.astype(object).map(label_text, na_action="ignore"), pa.large_string()
        )
