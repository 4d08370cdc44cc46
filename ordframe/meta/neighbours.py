"""Nearest neighbours under Weka's distance, with each numeric column scaled to its range."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, Schema, owners_of
from ordframe.runtime.kernels.nearest import Leaves, search

DISTANCES = ("euclidean", "manhattan")

_ROWS_PER_LEAF = 256
_ROWS_WORTH_DIVIDING = 1024
_NEIGHBOURS_PER_BLOCK = 2**19
_FARTHEST = 1e100  # Its square is still finite.


class Neighbours(NamedTuple):
    """Query `q` has the stretch `starts[q]:starts[q + 1]` of each array, nearest row first."""

    rows: Ints
    distances: Floats
    starts: Ints

    @property
    def queries(self) -> Ints:
        """The query that each neighbour belongs to."""
        return owners_of(self.starts)

    def where(self, is_kept: Bools) -> "Neighbours":
        """Return some of the neighbours, for the same queries."""
        n_before = np.append(0, is_kept.cumsum())
        return Neighbours(self.rows[is_kept], self.distances[is_kept], n_before[self.starts])


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    """Training rows, arranged for search. Infinite values count as missing; dates are ignored."""

    is_used: Bools
    origin: Floats
    extent: Floats
    leaves: Leaves

    @classmethod
    def of(cls, X: Floats, schema: Schema, distance: str = "euclidean") -> Self:
        is_used = ~schema.is_date
        is_nominal = schema.n_labels[is_used] > 0
        columns = _halves(X.T[is_used])
        low, high = _bounds(columns)
        origin = np.where(is_nominal, 0.0, low)
        # Dividing by infinity puts every value of a constant column at 0.
        extent = np.where(is_nominal, 0.5, np.where(high > low, high - low, np.inf))
        scaled = (columns - origin[:, None]) / extent[:, None]
        return cls(is_used, origin, extent, _leaves(scaled, is_nominal, distance == "euclidean"))

    def search(self, queries: Floats, k: int | None) -> Iterator[Neighbours]:
        """Yield the k nearest rows and all that tie with the last, a run of queries at a time.

        The runs keep memory bounded however many rows tie. None stands for all rows.
        """
        n_rows = len(self.leaves.rows)
        with np.errstate(over="ignore"):
            scaled = (_halves(queries[:, self.is_used]) - self.origin) / self.extent
        pending = np.ascontiguousarray(scaled.clip(-_FARTHEST, _FARTHEST))
        while len(pending):
            room = min(max(_NEIGHBOURS_PER_BLOCK, n_rows), len(pending) * n_rows)
            rows, distances = np.empty(room, dtype=np.int64), np.empty(room)
            starts = np.zeros(len(pending) + 1, dtype=np.int64)
            done = search(
                self.leaves, pending, int(min(k or n_rows, n_rows)), rows, distances, starts
            )
            finish = np.sqrt if self.leaves.squared else np.copy
            found = slice(starts[done])
            yield Neighbours(rows[found].copy(), finish(distances[found]), starts[: done + 1])
            pending = pending[done:]


def _halves(values: Floats) -> Floats:
    """Return half of each finite value, since the difference of two halves cannot overflow."""
    return np.where(np.isinf(values), np.nan, values / 2)


def _bounds(values: Floats) -> tuple[Floats, Floats]:
    """Return the least and greatest known value along the last axis, or 0 and 0 if none is."""
    low, high = np.fmin.reduce(values, axis=-1), np.fmax.reduce(values, axis=-1)
    unknown = np.isnan(low)
    return np.where(unknown, 0.0, low), np.where(unknown, 0.0, high)


def _leaves(columns: Floats, is_nominal: Bools, squared: bool) -> Leaves:
    width, n_rows = columns.shape
    rows, size = np.arange(n_rows, dtype=np.int64), n_rows
    if n_rows > _ROWS_WORTH_DIVIDING and width > 0:
        size = _ROWS_PER_LEAF
        _bring_together(rows, columns, is_nominal)
        columns = columns.take(np.pad(rows, (0, -n_rows % size), "edge"), axis=1)
    by_leaf = columns.reshape(width, -(-n_rows // size), size)
    low, high = _bounds(by_leaf)
    values = np.ascontiguousarray(by_leaf.transpose(1, 0, 2))
    return Leaves(values, rows, low.copy(), high.copy(), is_nominal, squared)


def _bring_together(rows: Ints, columns: Floats, is_nominal: Bools) -> None:
    """Reorder rows as a k-d tree does: halve them along the widest column, down to leaves."""
    n_leaves = -(-len(rows) // _ROWS_PER_LEAF)
    if n_leaves == 1:
        return
    low, high = _bounds(columns[:, rows[:: len(rows) // 64]])
    widest = np.argmax(np.where(is_nominal, high > low, high - low))
    half = n_leaves // 2 * _ROWS_PER_LEAF
    rows[:] = rows[np.argpartition(columns[widest].take(rows), half)]
    _bring_together(rows[:half], columns, is_nominal)
    _bring_together(rows[half:], columns, is_nominal)
