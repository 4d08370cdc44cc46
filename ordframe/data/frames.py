"""Read columns that carry their own types, as those of Parquet and pandas do."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from ordframe.arrays import Floats
from ordframe.data import arrow
from ordframe.data.attribute import Attribute
from ordframe.data.columns import (
    Column,
    assemble,
    checked_weights,
    date_column,
    label_column,
    number_column,
    text_column,
)
from ordframe.data.dataset import Dataset
from ordframe.data.labels import label_text, recoded, reordered, texts_as_labels
from ordframe.errors import DataError, UsageError, excerpt


def typed_column(name: str, cells: arrow.Array, as_labels: bool = False) -> Column:
    """Return an Arrow array as a column."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _categorical(name, cells)
    if pa.types.is_boolean(kind):
        return Column(Attribute(name, "nominal", ["False", "True"]), _floats(cells))
    if not is_readable(kind):
        raise DataError(
            f"the column {excerpt(name)} holds {excerpt(str(kind))}, not numbers, text or dates. "
            "Convert it or leave it out."
        )
    if as_labels or _has_long_codes(cells):
        codes, values = arrow.coded(cells)
        return (label_column if as_labels else text_column)(name, codes, [*map(label_text, values)])
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        moments = cells.cast(pa.timestamp("ms", getattr(kind, "tz", None)), safe=False)
        return date_column(name, _floats(moments.cast(pa.int64())))
    if pa.types.is_duration(kind):
        seconds = np.timedelta64(1, kind.unit) / np.timedelta64(1, "s")
        return number_column(name, _floats(cells.cast(pa.int64())) * seconds)
    if (pa.types.is_primitive(kind) and not pa.types.is_time(kind)) or pa.types.is_decimal(kind):
        return number_column(name, _floats(cells))
    return plain_text_column(name, cells.cast(pa.large_string()))


def is_readable(kind: pa.DataType) -> bool:
    """Whether a type is one of single values, which a list is not."""
    return not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def plain_text_column(name: str, cells: arrow.Array) -> Column:
    """Return an array of text, which may be dictionary-encoded, with blank cells as missing."""
    codes, texts = arrow.coded(cells)
    known = [code if text.strip() else np.nan for code, text in enumerate(texts)]
    return text_column(name, recoded(codes, known), texts)


def _categorical(name: str, cells: arrow.Array) -> Column:
    """Keep the categories, used or not. Unordered ones are ranks only if they are numbers."""
    codes, categories = arrow.coded(cells)
    labels = [label_text(category) for category in categories]
    attribute, codes = texts_as_labels(Attribute(name), codes, labels, keep_unused=True)
    if (is_ordered := cells.type.ordered) or not attribute.has_order:
        attribute, codes = reordered(attribute, codes, list(dict.fromkeys(labels)))
        attribute = replace(attribute, has_order=is_ordered, is_ranked=is_ordered)
    return Column(attribute, codes)


def _floats(cells: arrow.Array) -> Floats:
    return arrow.to_floats(cells.cast(pa.float64(), safe=False))


def _has_long_codes(cells: arrow.Array) -> bool:
    """Whether whole numbers are so long that a float would round them."""
    return bool(pa.types.is_integer(cells.type) and (np.abs(_floats(cells)) > 2.0**53).any())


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
