"""Move data between NumPy and Arrow. PyArrow's own ways import pandas, which is slow to load."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ordframe.arrays import Bools, Floats

Array = Any
"""A `pyarrow.Array`, for which PyArrow ships no types."""


def to_numpy(array: Array, dtype: type[np.generic]) -> NDArray[Any]:
    """Return an array's fixed-width values, with anything at all in the place of nulls."""
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]


def to_floats(array: Array) -> Floats:
    """Return a float64 array, with NaN for null."""
    values = to_numpy(array, np.float64)
    return np.where(_bits(array, 0), values, np.nan) if array.null_count else values


def to_mask(array: Array) -> Bools:
    """Return a boolean array, with False for null."""
    return _bits(array, 1) & _bits(array, 0) if array.null_count else _bits(array, 1)


def _bits(array: Array, buffer: int) -> Bools:
    packed = np.frombuffer(array.buffers()[buffer] or b"", np.uint8)
    bits = np.unpackbits(packed, count=array.offset + len(array), bitorder="little")
    return bits[array.offset :].view(bool)


def from_numpy(values: NDArray[Any], missing: Bools | None = None) -> Array:
    """Return numbers as an Arrow array that is null where `missing`."""
    valid = None if missing is None else pa.py_buffer(np.packbits(~missing, bitorder="little"))
    content = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, content])


def from_texts(texts: Sequence[str]) -> Array:
    """Return text as an Arrow array of large strings."""
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def whole(column: Array) -> Array:
    """Return a table's column as one array."""
    if column.num_chunks == 0:
        return pa.nulls(0, column.type)
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def encoded(column: Array) -> tuple[Floats, Array]:
    """Return a column as codes, NaN for null, and the distinct values that they stand for."""
    column = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    return to_floats(column.indices.cast(pa.float64())), column.dictionary


def coded(column: Array) -> tuple[Floats, list[Any]]:
    """Do as `encoded`, with the distinct values as a list."""
    codes, distinct = encoded(column)
    return codes, distinct.to_pylist()


def is_among(cells: Array, texts: Sequence[str]) -> Bools:
    """Return which cells hold one of the texts."""
    return to_mask(pc.is_in(cells, value_set=from_texts(texts)))


def blanked(cells: Array, markers: Sequence[str]) -> Array:
    """Return the cells with null in the place of each marker."""
    is_marker = is_among(cells, markers)
    return cells.take(from_numpy(np.arange(len(cells)), is_marker)) if is_marker.any() else cells
