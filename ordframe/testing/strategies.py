"""Hypothesis strategies for the inputs of plugins.

Values are small whole numbers, so ties, duplicate rows and constant columns are common and
counterexamples are easy to read. With `extreme=True` they are also scaled and moved far from 0.
"""

# Every number drawn here is under 100 in size. Into wider ranges Hypothesis mixes constants from
# whatever modules are loaded, and one seed would no longer give one sample.

from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Literal, Self

import numpy as np
from hypothesis import strategies as st

from ordframe.arrays import Bools, Floats, Ints, Schema
from ordframe.data import Attribute, Dataset
from ordframe.metric import Predictions

Features = Literal["numeric", "nominal"]

# Hypothesis shrinks towards the front of each list. A repeated item is drawn more often.
_WIDTHS = st.sampled_from([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 12])
_REACHES = st.sampled_from([1, 2, 3, 3, 9, 90])
_N_LABELS = st.sampled_from([2, 2, 3, 3, 5, 12])
_MOST_EXTRA_ROWS = st.sampled_from([0] * 10 + [10, 30, 99, 99])
_UNITS = st.sampled_from([1, 0.1, 0.1, 1 / 3, 0.001, 1e-6, 100])
_OFFSETS = st.sampled_from([0, 0, 0, 1e3, 1e6, -1e6, 1e8, 1e9])
_CLASS_OFFSETS = st.sampled_from([0] * 12 + [50, 1e6])
_WEIGHTS = st.sampled_from([1, 1, 2, 3, 0.5, 0.01])
_MOST_DRAWN_ROWS = 6


@dataclass(frozen=True, eq=False)
class LearningTask:
    """Training rows as `BaseLearner._fit` takes them, and rows to predict."""

    X: Floats
    y: Ints
    weights: Floats
    queries: Floats
    n_classes: int
    n_labels: Ints
    """Per column, the number of labels; 0 for a numeric column."""

    @property
    def schema(self) -> Schema:
        return Schema.plain(self.n_classes, self.n_labels)

    def for_fit(self) -> tuple[Floats, Ints, Floats, Schema]:
        """Return fresh copies of the arguments of `_fit`."""
        return self.X.copy(), self.y.copy(), self.weights.copy(), self.schema

    def take(self, rows: Ints | Bools | slice) -> Self:
        """Return the task with only these training rows."""
        return replace(self, X=self.X[rows], y=self.y[rows], weights=self.weights[rows])

    def as_dataset(self) -> Dataset:
        """Return the training rows, with the columns x0, x1... and "class"."""
        features = [_attribute(f"x{column}", n) for column, n in enumerate(self.n_labels)]
        # Sorted by name the classes run the other way, so rank and name cannot be mixed up unseen.
        target = Attribute("class", "nominal", _labels(self.n_classes)[::-1])
        cells = np.column_stack([self.X, self.y])
        return Dataset("drawn", [*features, target], cells, self.weights.copy())


def two_class_tasks(
    features: Features = "numeric", *, extreme: bool = True
) -> st.SearchStrategy[tuple[Floats, ...]]:
    """Pairs `(a, b)` of classes, as `LSM.separability` takes them."""
    return class_samples(2, features, extreme=extreme)


@st.composite
def class_samples(
    draw: st.DrawFn, n_classes: int, features: Features = "numeric", *, extreme: bool = True
) -> tuple[Floats, ...]:
    """Classes of one width and of any sizes from one row up, as `LSM.matrix` takes them."""
    if features == "nominal":
        bounds = (0, draw(_N_LABELS) - 1)
    else:
        reach = draw(_REACHES)
        bounds = (-reach, reach)
    columns = [bounds] * draw(_WIDTHS)
    classes = [draw(_rows(columns)) for _ in range(n_classes)]
    if features == "nominal" or not extreme:
        return tuple(classes)
    unit, offset = draw(_UNITS), draw(_OFFSETS)
    return tuple(rows * unit + offset + draw(_CLASS_OFFSETS) for rows in classes)


@st.composite
def learning_tasks(
    draw: st.DrawFn, *, missing: bool = True, weighted: bool = True, extreme: bool = True
) -> LearningTask:
    """Tasks with numeric and nominal columns, and two to five classes that each have a row."""
    n_labels = np.array(draw(st.lists(st.sampled_from([0, 0, 0, 2, 3, 1]), min_size=1, max_size=3)))
    reach = draw(_REACHES)
    # One value below each column's range stands for a missing one.
    lowest = np.where(n_labels, 0, -reach)
    columns = list(zip(lowest - missing, np.where(n_labels, n_labels - 1, reach), strict=True))
    classes = [draw(_rows(columns, most=4)) for _ in range(draw(st.sampled_from([2, 3, 3, 4, 5])))]
    y = np.repeat(np.arange(len(classes)), [len(rows) for rows in classes])
    table = np.vstack([*classes, draw(_rows(columns, most=3))[:5]])
    table[table < lowest] = np.nan
    if extreme:
        table = np.where(n_labels, table, table * draw(_UNITS) + draw(_OFFSETS))
    weights = draw(st.lists(_WEIGHTS, min_size=1, max_size=5)) if weighted else [1]
    order = np.random.default_rng(len(y)).permutation(len(y))
    return LearningTask(
        X=table[order],
        y=y[order],
        weights=np.resize(np.array(weights, dtype=np.float64), len(y)),
        queries=table[len(y) :],
        n_classes=len(classes),
        n_labels=n_labels,
    )


@st.composite
def datasets(
    draw: st.DrawFn, *, missing: bool = True, weighted: bool = True, extreme: bool = True
) -> Dataset:
    """Whole data sets with numeric and nominal features, and at times a class without rows."""
    task = draw(learning_tasks(missing=missing, weighted=weighted, extreme=extreme))
    n_classes = task.n_classes + draw(st.booleans())
    y = np.array(draw(st.permutations(range(n_classes))))[task.y]
    return replace(task, y=y, n_classes=n_classes).as_dataset()


@st.composite
def scored_predictions(draw: st.DrawFn) -> Predictions:
    """Rows as `Metric.score` takes them. Any of the two to five classes may be absent."""
    n_classes = draw(st.sampled_from([2, 3, 3, 4, 5]))
    rows = draw(_rows([(0, n_classes - 1)] * 2 + [(0, 4)] + [(0, 3)] * n_classes)).astype(np.int64)
    (actual, predicted, heaviness), votes = rows.T[:3].copy(), rows[:, 3:]
    # A model's decision need not be its likeliest class, but it often is.
    votes[np.arange(len(rows)), predicted] += 1
    # Sums of these weights are exact, so that no median hangs on the order of adding.
    weights = np.array([1, 2, 3, 0.5, 1 / 64])[heaviness]
    return Predictions(actual, predicted, votes / votes.sum(axis=1, keepdims=True), weights)


def _attribute(name: str, n_labels: int) -> Attribute:
    return Attribute(name, "nominal" if n_labels else "numeric", _labels(n_labels))


def _labels(count: int) -> list[str]:
    """Return a, b, c... z, aa, bb and so on."""
    return [ascii_lowercase[code % 26] * (1 + code // 26) for code in range(count)]


@st.composite
def _rows(draw: st.DrawFn, columns: list[tuple[int, int]], most: int = _MOST_DRAWN_ROWS) -> Floats:
    """A few rows that Hypothesis chooses and can shrink, and at times many that it need not."""
    row = st.tuples(*(_integers(low, high) for low, high in columns))
    chosen = draw(st.lists(row, min_size=1, max_size=most))
    if most_extra := draw(_MOST_EXTRA_ROWS):
        n_extra = draw(_integers(1, most_extra))
        lows, highs = np.transpose(columns)
        random = np.random.default_rng(draw(_integers(0, 99)))
        chosen += random.integers(lows, highs + 1, (n_extra, len(columns))).tolist()
    return np.array(chosen, dtype=np.float64)


def _integers(low: int, high: int) -> st.SearchStrategy[int]:
    return st.integers(int(low), int(high))
