"""Seeded examples of the shapes that real data has, which are too large for Hypothesis to draw."""

from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Floats
from ordframe.metric import Predictions
from ordframe.testing.strategies import LearningTask

_N_QUERIES = 6


def noisy_classes(
    sizes: Sequence[int],
    width: int,
    gap: float = 1,
    n_labels: int = 0,
    seed: int = 0,
    offset: float = 0,
    unit: float = 1,
) -> list[Floats]:
    """Return classes of normal noise, each `gap` further along every column than the one before.

    With `n_labels`, the values are cut into that many codes.
    """
    random = np.random.default_rng(seed)
    classes = [
        random.normal(offset + place * gap * unit, unit, (size, width))
        for place, size in enumerate(sizes)
    ]
    if not n_labels:
        return classes
    cuts = np.linspace(-0.5, 2, n_labels - 1)
    return [np.asarray(np.searchsorted(cuts, rows), np.float64) for rows in classes]


def tied_classes(sizes: Sequence[int], width: int) -> list[Floats]:
    """Return classes in which the values 0, 1 and 2 take turns."""
    return [np.resize(np.array([0.0, 1, 2]), (size, width)) for size in sizes]


def noisy_task(
    n_rows: int,
    width: int,
    n_classes: int = 3,
    n_labels: int = 0,
    missing: float = 0,
    unit: float = 1,
) -> LearningTask:
    """Return weighted rows of overlapping classes, and queries of which the last is far from all.

    With `n_labels`, the last column is nominal. `missing` is the share of values that are.
    """
    random = np.random.default_rng(0)
    y = random.permutation(n_rows + _N_QUERIES) % n_classes
    table = random.normal(y[:, None], 1, (len(y), width))
    table[-1] += 100
    table *= unit
    if n_labels:
        table[:, -1] = (y + random.integers(n_labels // 2 + 1, size=len(y)) ** 2) % n_labels
    table[random.random(table.shape) < missing] = np.nan
    weights = random.choice([0.5, 1, 2], n_rows)
    labels = np.append(np.zeros(width - 1, dtype=np.int64), n_labels)
    return LearningTask(table[:n_rows], y[:n_rows], weights, table[n_rows:], n_classes, labels)


def easy_task(classes: Sequence[int], n_classes: int) -> LearningTask:
    """Return classes of 40 rows or so that lie far apart, in the order given, along a line.

    The queries are their centres.
    """
    random = np.random.default_rng(0)
    places = random.permutation(np.arange(len(classes)).repeat(40 + np.arange(len(classes))))
    centres = np.tile(np.arange(len(classes))[:, None] - (len(classes) - 1) / 2, 2) * 3
    X = random.normal(centres[places], 0.3)
    y, numeric = np.array(classes)[places], np.zeros(2, dtype=np.int64)
    return LearningTask(X, y, np.ones(len(y)), centres, n_classes, numeric)


def noisy_predictions(n_rows: int, n_classes: int) -> Predictions:
    """Return weighted rows that a fair model predicted, with no two probabilities the same."""
    random = np.random.default_rng(0)
    actual = random.permutation(n_rows) % n_classes
    votes = random.random((n_rows, n_classes)) + 0.3 * np.eye(n_classes)[actual]
    weights = random.integers(1, 24, n_rows) / 8
    return Predictions(actual, votes.argmax(axis=1), votes / votes.sum(axis=1)[:, None], weights)
