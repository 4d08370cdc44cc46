"""The plain arrays that measures and learners compute on, and what describes them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Rows = NDArray[np.int32]
"""Row numbers in the narrow form that the kernels keep by the million."""

Setting = TypeVar("Setting", bound=Hashable)
Result = TypeVar("Result")

LARGEST_EXACT = 2.0**53
"""Past this, a float cannot hold every whole number."""

_CELLS_SIDE_BY_SIDE = 512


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

    def first_bad_code(self, X: Floats) -> tuple[int, int] | None:
        """Return the row and column of the first nominal value that is no label's code."""
        nominal = np.flatnonzero(self.n_labels)
        codes = X[:, nominal]
        rows, columns = np.nonzero(
            (codes < 0) | (codes >= self.n_labels[nominal]) | (codes % 1 > 0)
        )
        return (int(rows[0]), int(nominal[columns[0]])) if len(rows) else None

    def check_training_rows(self, X: Floats, y: Ints, weights: Floats) -> None:
        """Raise `ValueError` unless stored rows are such as `_fit` takes."""
        check_array(y, np.int64, None)
        check_indexes(y, self.n_classes)
        check_array(weights, np.float64, len(y))
        check_array(self.n_labels, np.int64, None)
        check_indexes(self.n_labels, 2**31)
        check_array(X, np.float64, len(y), len(self.n_labels))
        check_array(self.column_weights, np.float64, len(self.n_labels))
        check_array(self.is_date, np.bool_, len(self.n_labels))
        if not (len(y) and (np.isfinite(weights) & (weights > 0)).all()) or self.first_bad_code(X):
            raise ValueError("the training rows are not sound")

    def prior(self, y: Ints, weights: Floats) -> Floats:
        """Return the class shares with one extra count each, as Weka's ZeroR gives them."""
        counts = 1.0 + np.bincount(y, weights, self.n_classes)
        return np.asarray(counts / counts.sum(), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Batch:
    """Many small tasks over one table, such as folds or neighbourhoods.

    Each task fits a fresh model to some rows of `X`, and predicts some queries. Iterating gives
    each task's `(X, y, weights, queries)`. Every task has at least one training row, and every
    training row has a class and a weight above 0.
    """

    X: Floats
    schema: Schema
    rows: Ints
    """The training rows of all tasks, end to end, as positions in `X`."""
    y: Ints
    """The class of each of `rows`."""
    weights: Floats
    """The weight of each of `rows`."""
    starts: Ints
    """Task `t` trains on the stretch `starts[t]:starts[t + 1]` of those three."""
    queries: Floats
    query_starts: Ints
    """Task `t` predicts `queries[query_starts[t]:query_starts[t + 1]]`."""
    _shared: dict[Hashable, Any] = field(default_factory=dict, repr=False)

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
        is_usable = usable(y, weights)
        training = [rows[is_usable[rows]] for rows in training_rows]
        rows = np.concatenate(training)
        starts, query_starts = starts_of(training), starts_of(queries)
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
        """Return the batch of the tasks from `first` to `stop`."""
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

    def shared(self, work: Callable[["Batch", Setting], Result], setting: Setting) -> Result:
        """Return `work(batch, setting)`, done once for all the models that get these tasks.

        Recoded batches share the result too, so it must not depend on the classes.
        """
        if (work, setting) not in self._shared:
            self._shared[work, setting] = work(self, setting)
        return cast(Result, self._shared[work, setting])


def usable(y: Ints, weights: Floats) -> Bools:
    """Return which rows count in learning and in scoring: those with a class and a weight."""
    return (y >= 0) & (weights > 0)


def extremes(X: Floats) -> Floats:
    """Return, in two rows, each column's least and greatest value that is not missing."""
    # NumPy reduces a narrow table slowly, so many rows are laid side by side first.
    fold = max(min(len(X), _CELLS_SIDE_BY_SIDE // max(X.shape[1], 1)), 1)
    n_folded = len(X) // fold
    folded, rest = X[: n_folded * fold].reshape(n_folded, fold * X.shape[1]), X[n_folded * fold :]
    return np.array(
        [
            pick.reduce(np.vstack([pick.reduce(folded).reshape(fold, X.shape[1]), rest]))
            for pick in (np.fmin, np.fmax)
        ]
    )


def finite_ranges(X: Floats) -> Floats:
    """Return each column's lowest finite value and its highest, as two rows. NaN if it has none."""
    ranges = extremes(X)
    return finite_ranges(np.where(np.isinf(X), np.nan, X)) if np.isinf(ranges).any() else ranges


def starts_of(parts: Sequence[Any]) -> Ints:
    """Return where each part would start if they were joined, and where the last would end."""
    return np.cumsum([0, *map(len, parts)], dtype=np.int64)


def owners_of(starts: Ints) -> Ints:
    """Undo `starts_of`: return the number of the part that each item belongs to."""
    return np.arange(len(starts) - 1).repeat(np.diff(starts))


def rank_distances(n_classes: int) -> Ints:
    """Return how many ranks lie between each two classes."""
    ranks = np.arange(n_classes)
    return np.asarray(np.abs(ranks[:, np.newaxis] - ranks))


def repeats_by_weight(weights: Floats, total: int, offset: float = 0.5) -> Ints:
    """Return how often to repeat each row so that `total` rows stand for the weighted ones.

    Rounding the running sum, and not each weight, keeps the errors from adding up.
    """
    running = weights.cumsum()
    reached = (running / running[-1] * total + offset).astype(np.int64)
    return np.asarray(np.diff(reached, prepend=0))


def distinct_rows(X: Floats) -> tuple[Floats, Ints]:
    """Return the rows that differ, and each original row's place among them.

    Their order depends on their values alone.
    """
    if len(X) < 2 or X.shape[1] == 0:
        return X, np.arange(len(X))
    # Adding 0.0 turns -0.0 into 0.0, so that equal rows have equal bytes.
    packed = np.add(X, 0.0, order="C").view(f"V{X.shape[1] * X.itemsize}").ravel()
    distinct, places = np.unique(packed, return_inverse=True)
    return distinct.view(np.float64).reshape(len(distinct), -1), places


def counted_rows(X: Floats) -> tuple[Floats, Ints]:
    """Return the rows that differ, and how often each occurs."""
    distinct, places = distinct_rows(X)
    return distinct, np.bincount(places)


def check_array(array: Any, dtype: DTypeLike, *shape: int | None) -> None:
    """Raise `ValueError` unless a stored array has this type and shape. None is any length."""
    is_right = isinstance(array, np.ndarray) and array.dtype == dtype and array.ndim == len(shape)
    if not (is_right and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))):
        raise ValueError("an array has the wrong type or shape")


def check_indexes(indexes: ArrayLike, stop: int) -> None:
    """Raise `ValueError` unless stored indexes lie in `range(stop)`, which kernels never check."""
    given = np.asarray(indexes)
    if given.dtype != np.int64 or not ((given >= 0) & (given < stop)).all():
        raise ValueError("an index is out of range")
