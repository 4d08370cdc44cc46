"""Frames of pandas, polars and Arrow, in and out. Parquet files are read here too.

Every column goes by way of Arrow. pandas is slow to import, so only its users wait for it.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ordframe.arrays import LARGEST_EXACT, Floats, Ints
from ordframe.data import arrow
from ordframe.data.attribute import Attribute
from ordframe.data.cells import listed_column, spelled_column, without_words
from ordframe.data.columns import (
    Column,
    assemble,
    date_column,
    is_frame,
    label_column,
    string_column,
    text_column,
)
from ordframe.data.dialect import Dialect
from ordframe.data.labels import BOOLEANS, categories_as_labels, label_text, whole_codes
from ordframe.data.table import Table
from ordframe.errors import DataError, UsageError, excerpt


class Factors(NamedTuple):
    """A target as codes, -1 where it is missing, and the values that they stand for."""

    name: str
    codes: Ints
    values: list[Any]
    is_ordered: bool | None
    """None unless the values are declared categories."""


def read_frame(frame: Any, dialect: Dialect) -> Table:
    """Return a frame's columns, without its index."""
    if not is_frame(frame):
        raise UsageError(
            f"Expected a frame of pandas, polars or Arrow, not {type(frame).__name__}."
        )
    relation = frame.attrs.get("relation", "data") if is_pandas(frame) else "data"
    return assemble(
        str(relation), frame_columns(frame, dialect), finds_ids=not dialect.keeps_numbers
    )


def frame_columns(frame: Any, dialect: Dialect, texts: Collection[str] = ()) -> list[Column]:
    """Return each of a frame's columns as numbers, dates, labels or strings.

    `texts` names the columns that are dictionary-encoded only to save memory.
    """
    names = column_names(frame)
    if not (is_pandas(frame) or isinstance(frame, pa.Table)):
        frame = pa.table(frame)
    floats = _pandas_floats(frame) if is_pandas(frame) else {}
    verbatim, unused = dialect.nominal_positions(names), dialect.unused_positions(names)
    expected = dialect.expected_by_position(names)
    listed, codes = dialect.listed_by_position(names), dialect.missing_by_position(names)

    def column(at: int, name: str) -> Column:
        if at in floats and at not in verbatim:
            return _numbers(name, floats[at], expected.get(at))
        try:
            cells = _cells(frame, at)
            if at in verbatim and (name in texts or not pa.types.is_dictionary(cells.type)):
                return label_column(name, *_coded_labels(cells))
            is_text = name in texts or cells.type in (pa.string(), pa.large_string())
            if is_text:
                cells = without_words(cells, codes.get(at, []))
            if is_text and at in listed:
                return listed_column(name, cells, listed[at], ["", "?"])
            if is_text:
                return spelled_column(name, cells, expected.get(at))
            return _typed_column(name, cells, expected.get(at), dialect.keeps_numbers)
        except DataError:
            if at not in unused:
                raise
            return string_column(name, np.full(len(frame), np.nan), [])

    return [column(at, name) for at, name in enumerate(names)]


def column_names(frame: Any) -> list[str]:
    is_arrow = isinstance(frame, pa.Table | pa.RecordBatch)
    return list(map(str, frame.schema.names if is_arrow else frame.columns))


def is_pandas(frame: Any) -> bool:
    return hasattr(type(frame), "iloc")


def factorize(y: Any) -> Factors:
    """Return a target that is a list, an array, a Series or a frame of one column."""
    import pandas as pd
    from sklearn.utils.validation import column_or_1d

    if is_frame(y) and y.shape[1] == 1:
        y = y.iloc[:, 0] if is_pandas(y) else pa.table(y).column(0)
    name = getattr(y, "name", None)
    name = "class" if name is None or name == "" else str(name)
    is_arrow = isinstance(y, pa.Array) or hasattr(type(y), "__arrow_c_stream__")
    if is_arrow and not (is_pandas(y) or is_frame(y)):
        y = _plain(arrow.whole(pa.chunked_array(y))).to_pandas()
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        declared = pd.Categorical(y)
        codes = declared.codes.astype(np.int64)
        return Factors(name, codes, list(declared.categories), bool(declared.ordered))
    if isinstance(y, list | tuple) or pd.api.types.is_extension_array_dtype(y):
        y = np.array(y, dtype=object)  # Any other type would spoil NaN, or whole numbers.
    codes, values = pd.factorize(column_or_1d(y, warn=True))
    return Factors(name, codes, list(values), None)


def to_pandas(data: Table) -> Any:
    """Return one column per attribute. An ordered Categorical carries the order of the labels."""
    import pandas as pd

    def series(attribute: Attribute, column: Floats) -> Any:
        if attribute.type == "numeric":
            return pd.Series(column)
        if attribute.type == "date":
            return pd.Series(column.astype("datetime64[ms]")).dt.tz_localize("UTC")
        if attribute.type == "nominal":
            is_ordered = data.is_ordered(attribute)
            return pd.Categorical.from_codes(whole_codes(column), attribute.labels, is_ordered)
        dtype = "string" if attribute.type == "string" else object
        return pd.Series(data.column(attribute.name), dtype=dtype)

    columns = zip(data.attributes, data.values.T, strict=True)
    frame = pd.DataFrame({each.name: series(each, column) for each, column in columns})
    frame.attrs["relation"] = data.relation
    return frame


def _pandas_floats(frame: Any) -> dict[int, Floats]:
    """Return the columns of floats by position. One by one, they would cost more than a fit."""
    places = np.flatnonzero(frame.dtypes == np.float64).tolist()
    return dict(zip(places, frame.take(places, axis=1).to_numpy().T, strict=True))


def _cells(frame: Any, at: int) -> arrow.Array:
    return _plain(
        _series_cells(frame.iloc[:, at]) if is_pandas(frame) else arrow.whole(frame.column(at))
    )


def _series_cells(series: Any) -> arrow.Array:
    import pandas as pd

    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    if isinstance(series.dtype, pd.CategoricalDtype):  # Its categories may be intervals, or mixed.
        codes, labels = series.cat.codes.to_numpy(), [*map(label_text, series.cat.categories)]
        indices = arrow.from_numpy(codes, codes < 0)
        return pa.DictionaryArray.from_arrays(
            indices, arrow.from_texts(labels), ordered=series.cat.ordered
        )
    kind = pd.api.types.infer_dtype(series)
    if kind == "period":
        series = pd.PeriodIndex(series).to_timestamp()
    if kind != "interval":
        with suppress(pa.ArrowException, OverflowError):
            return arrow.whole(pa.chunked_array(pa.array(series)))
    # Values that Arrow has no type for, or that are of several types, are read as their text.
    return pa.array(series.astype(object).map(label_text, na_action="ignore"), pa.large_string())


def _plain(cells: arrow.Array) -> arrow.Array:
    """Return polars's views of strings as ordinary strings, which more of Arrow can work on."""
    kind = cells.type
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        indices, labels = cells.indices.cast(pa.int32()), cells.dictionary.cast(pa.large_string())
        return pa.DictionaryArray.from_arrays(indices, labels, ordered=kind.ordered)
    return cells.cast(pa.large_string()) if pa.types.is_string_view(kind) else cells


def _typed_column(
    name: str, cells: arrow.Array, trained: Attribute | None, keeps_numbers: bool
) -> Column:
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return Column(*categories_as_labels(name, *_coded_labels(cells), kind.ordered))
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        raise DataError(
            f"the column {excerpt(name)} holds lists or the like ({excerpt(str(kind))}), not "
            "numbers, text or dates. Convert it or leave it out."
        )
    if pa.types.is_boolean(kind):
        return Column(Attribute(name, "nominal", list(BOOLEANS)), _floats(cells))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        moments = cells.cast(pa.timestamp("ms", getattr(kind, "tz", None)), safe=False)
        return date_column(name, _floats(moments.cast(pa.int64())))
    if pa.types.is_duration(kind):
        seconds = np.timedelta64(1, kind.unit) / np.timedelta64(1, "s")
        return Column(Attribute(name), _floats(cells.cast(pa.int64())) * seconds)
    if pa.types.is_decimal(kind):  # Arrow's own cast may miss the nearest float.
        cells = cells.cast(pa.string())
    elif not pa.types.is_primitive(kind) or pa.types.is_time(kind):
        return spelled_column(name, cells.cast(pa.large_string()), trained)
    values = _floats(cells)
    is_wanted = keeps_numbers if trained is None else trained.type == "numeric"
    if pa.types.is_integer(kind) and not is_wanted and (np.abs(values) > LARGEST_EXACT).any():
        return text_column(name, *_coded_labels(cells))  # A float would round these long codes.
    return _numbers(name, values, trained)


def _numbers(name: str, values: Floats, trained: Attribute | None) -> Column:
    is_as_trained = trained and trained.type == "numeric" and trained.name == name
    return Column(trained if trained and is_as_trained else Attribute(name), values)


def _coded_labels(cells: arrow.Array) -> tuple[Floats, list[str]]:
    codes, values = arrow.coded(cells)
    return codes, list(map(label_text, values))


def _floats(cells: arrow.Array) -> Floats:
    is_float = pa.types.is_float64(cells.type)
    return arrow.to_floats(cells if is_float else cells.cast(pa.float64(), safe=False))
