"""The plain arrays that measures and learners compute on, and what describes them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Rows = NDArray[np.int32]
"""Row numbers in the narrow form that the kernels keep by the million."""


@dataclass(frozen=True, eq=False)
class Schema:
    """The declared shape of a task, whichever labels and classes its rows happen to hold."""

    n_classes: int
    n_labels: Ints
    """Per column, the number of declared labels; 0 for a numeric column."""
    column_weights: Floats
    """ARFF attribute weights, 1 by default."""
    is_date: Bools
    is_ranked: Bools
    """Per column, whether it is nominal with labels that the user marked as ordered."""

    @classmethod
    def plain(cls, n_classes: int, n_labels: ArrayLike) -> Self:
        """Return the schema of unweighted columns, none of them a date or ranked."""
        counts = np.array(n_labels, dtype=np.int64)
        unmarked = np.zeros(len(counts), dtype=bool)
        return cls(n_classes, counts, np.ones(len(counts)), unmarked, unmarked)

    def prior(self, y: Ints, weights: Floats) -> Floats:
        """Return the class shares with one extra count each, as Weka's ZeroR gives them."""
        counts = 1.0 + np.bincount(y, weights, self.n_classes)
        return np.asarray(counts / counts.sum(), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Batch:
    """Tasks that each fit a fresh model to some rows of `X` and predict some queries.

    Task `t` trains on `rows[starts[t]:starts[t + 1]]`, in that order, with the same stretch of
    `y` and `weights`. It predicts `queries[query_starts[t]:query_starts[t + 1]]`. Every task has at
    least one training row, and every training row has a class and a weight above 0.
    """

    X: Floats
    schema: Schema
    rows: Ints
    y: Ints
    weights: Floats
    starts: Ints
    queries: Floats
    query_starts: Ints
    memo: dict[Any, Any] = field(default_factory=dict)
    """Work kept for the next model, such as sorting. Recoded batches share it."""

    @classmethod
    def of(
        cls,
        X: Floats,
        y: Ints,
        weights: Floats,
        schema: Schema,
        training_rows: Sequence[Ints],
        queries: Sequence[Floats],
    ) -> Self:
        """Gather one task per pair of row list and queries, less unlabelled and weightless rows."""
        is_usable = (y >= 0) & (weights > 0)
        usable = [rows[is_usable[rows]] for rows in training_rows]
        rows = np.concatenate(usable)
        starts, query_starts = starts_of(usable), starts_of(queries)
        return cls(
            X, schema, rows, y[rows], weights[rows], starts, np.vstack(queries), query_starts
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[tuple[Floats, Ints, Floats, Floats]]:
        return map(self.task, range(len(self)))

    def task(self, index: int) -> tuple[Floats, Ints, Floats, Floats]:
        """Return a task's training features, classes and weights, and its queries."""
        training = slice(self.starts[index], self.starts[index + 1])
        queries = self.queries[self.query_starts[index] : self.query_starts[index + 1]]
        return self.X[self.rows[training]], self.y[training], self.weights[training], queries

    def tasks(self, first: int, stop: int) -> Self:
        """Return the batch of the tasks from `first` to `stop`, with an empty memo."""
        starts, query_starts = self.starts[first : stop + 1], self.query_starts[first : stop + 1]
        training = slice(starts[0], starts[-1])
        return type(self)(
            self.X,
            self.schema,
            self.rows[training],
            self.y[training],
            self.weights[training],
            starts - starts[0],
            self.queries[query_starts[0] : query_starts[-1]],
            query_starts - query_starts[0],
        )

    def recoded(self, new_class: Ints, n_classes: int) -> Self:
        """Return the same tasks with each class `c` turned into `new_class[c]`."""
        return replace(self, y=new_class[self.y], schema=replace(self.schema, n_classes=n_classes))


def starts_of(parts: Sequence[Any]) -> Ints:
    """Return where each part would start if they were joined, and where the last would end."""
    return np.cumsum([0, *map(len, parts)], dtype=np.int64)
