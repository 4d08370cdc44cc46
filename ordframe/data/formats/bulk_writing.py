"""Turn cells into lines of text in bulk, for the ARFF and CSV writers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ordframe.arrays import Bools, Floats, Ints
from ordframe.data import arrow
from ordframe.data.table import Table
from ordframe.runtime.threads import blocks, thread_count, thread_map

# Small blocks stay in the cache. A wide table, which is often sparse, needs larger ones.
_BLOCK_CELLS, _WIDE_BLOCK_CELLS, _WIDE_FROM = 40_000, 200_000, 200
_WHOLES = 10_000

Words = Mapping[int, Sequence[str]]
"""For each column that is not numeric, by position, the finished text of each of its codes."""


class Speller:
    """Spells numbers at full precision and looks up every other cell."""

    def __init__(self, values: Floats, words: Words, missing: str) -> None:
        self._values = values
        vocabulary = [missing, "Infinity", "-Infinity"]
        self._starts = np.zeros(values.shape[1], dtype=np.int64)
        for position, texts in words.items():
            self._starts[position] = len(vocabulary)
            vocabulary.extend(texts)
        self._vocabulary = arrow.from_texts(vocabulary)

    def dense(self, rows: slice, separator: str) -> arrow.Array:
        """Return one line per row."""
        block = self._values[rows]
        n_rows, width = block.shape
        cells = self._cells(block.ravel(), np.tile(self._starts, n_rows))
        return _join_runs(cells, np.full(n_rows, width), separator)

    def sparse(self, rows: slice, is_shown: Bools) -> arrow.Array:
        """Return one line per row, of 'index value' for the cells that are shown."""
        positions = np.nonzero(is_shown)[1]
        cells = self._cells(self._values[rows][is_shown], self._starts[positions])
        return _join_runs(glue(spell(positions), " ", cells), is_shown.sum(axis=1), ",")

    def _cells(self, values: Floats, starts: Ints) -> arrow.Array:
        is_word = (starts > 0) | ~np.isfinite(values)
        at = np.flatnonzero(is_word)
        codes = np.nan_to_num(values[at] + starts[at], nan=0, posinf=1, neginf=2)
        words = self._vocabulary.take(arrow.from_numpy(codes.astype(np.int64)))
        numbers = np.where(is_word, 0.0, values)
        if (pieces := _pieces_of(numbers)) is not None:
            pieces[at, 0] = len(_pieces()) + np.arange(len(at))
            return _joined_pieces(pa.concat_arrays([_pieces(), words]), pieces)
        order = np.cumsum(~is_word) + (len(words) - 1)
        order[at] = np.arange(len(at))
        return pa.concat_arrays([words, spell(values[~is_word])]).take(arrow.from_numpy(order))


@cache
def _pieces() -> arrow.Array:
    """Return the texts of a whole part, of the first three decimals and of the next three."""
    wholes = [f"{sign}{whole}" for sign in ("", "-") for whole in range(_WHOLES)]
    threes = [f"{digits:03}" for digits in range(1000)]
    inner = [f".{digits}" for digits in threes]
    final = [text.rstrip("0").rstrip(".") for text in inner]
    return arrow.from_texts([*wholes, *final, *inner, *(text.rstrip("0") for text in threes)])


def _pieces_of(numbers: Floats) -> Ints | None:
    """Return each number as three of `_pieces`, if all are small and have six decimals at most.

    Most data is like that, and looking it up is twice as fast as finding the shortest digits.
    """
    sizes = np.abs(numbers)
    if sizes.max(initial=0) >= _WHOLES or (sizes.round(6) != sizes).any():
        return None
    millionths = np.rint(sizes * 1e6).astype(np.int64)
    thousandths = millionths // 1000
    wholes, last = thousandths // 1000, millionths - 1000 * thousandths
    pieces = np.empty((len(numbers), 3), dtype=np.int64)
    pieces[:, 0] = wholes + _WHOLES * np.signbit(numbers)
    pieces[:, 1] = 2 * _WHOLES + thousandths + 1000 * ((last > 0) - wholes)
    pieces[:, 2] = 2 * _WHOLES + 2000 + last
    return pieces


def _joined_pieces(texts: arrow.Array, pieces: Ints) -> arrow.Array:
    """Return the text of each row of pieces. Once taken, they already lie end to end."""
    _, offsets, content = texts.take(arrow.from_numpy(pieces.ravel())).buffers()
    starts = np.frombuffer(offsets, np.int64, pieces.size + 1)[:: pieces.shape[1]].copy()
    return pa.Array.from_buffers(
        pa.large_string(), len(pieces), [None, pa.py_buffer(starts), content]
    )


def spell(numbers: Floats | Ints) -> arrow.Array:
    """Return the shortest text that reads back as each number."""
    return arrow.from_numpy(numbers).cast(pa.large_string())


def glue(*parts: arrow.Array | str) -> arrow.Array:
    """Join arrays of text, and fixed texts, element by element."""
    arrays = [arrow.from_texts([part])[0] if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*arrays, arrow.from_texts([""])[0])


def _join_runs(cells: arrow.Array, lengths: Ints, separator: str) -> arrow.Array:
    runs = pa.LargeListArray.from_arrays(arrow.from_numpy(np.r_[0, np.cumsum(lengths)]), cells)
    return pc.binary_join(runs, arrow.from_texts([separator])[0])


def line_blocks(data: Table, lines: Callable[[slice], arrow.Array]) -> Iterator[bytes]:
    """Yield the text of all rows in order, spelling a few blocks at a time on all cores."""

    def text(rows: slice) -> bytes:
        ended = glue(lines(rows), "\n")
        return bytes(_join_runs(ended, np.array([len(ended)]), "")[0].as_buffer())

    width = len(data.attributes)
    parts = blocks(len(data), (_BLOCK_CELLS if width < _WIDE_FROM else _WIDE_BLOCK_CELLS) // width)
    for wave in blocks(len(parts), 16 * thread_count()):
        yield from thread_map(text, parts[wave])


def with_coded_dates(data: Table) -> tuple[Floats, dict[int, list[float]]]:
    """Return the values with each date as a code, and by column the dates behind the codes."""
    positions = [at for at, each in enumerate(data.attributes) if each.type == "date"]
    values = data.values.copy() if positions else data.values
    dates = {}
    for position in positions:
        column = values[:, position]
        known = ~np.isnan(column)
        distinct, codes = np.unique(column[known], return_inverse=True)
        column[known], dates[position] = codes, distinct.tolist()
    return values, dates
