"""How much work an analysis takes on. It follows from the data's size, never from the clock."""

import numpy as np

from ordframe.arrays import Ints, usable
from ordframe.data import Dataset

_FOLDS = 10
_MOST_ROWS = 50_000
_FEWEST_ROWS = 500
_MOST_TEST_RUNS = 10
_ROWS_WORTH_STOPPING = 1000
# In the units of `_work_per_row`: about a minute of ranking, and a second of testing.
_RANKING_WORK = 10_000_000
_TESTING_WORK = 700_000
# Each of boosting's trees scans every column's bins, so a smaller sample would not help.
_MOST_WORK_PER_ROW_FOR_BOOSTING = 10_000


def default_folds(data: Dataset) -> int:
    """Return 10, or the number of usable rows or of their groups if that is less."""
    rows = usable_rows(data)
    most = len(rows if data.groups is None else np.unique(data.groups[rows]))
    return int(np.clip(most, 2, _FOLDS))


def affordable_rows(data: Dataset) -> int:
    """Return how many rows the models can be compared on in a few minutes."""
    rows = round(_RANKING_WORK // _work_per_row(data), -2)
    return int(np.clip(rows, max(_FEWEST_ROWS, _FOLDS * len(data.classes)), _MOST_ROWS))


def affordable_test_runs(data: Dataset) -> int:
    """Return how often the tests of the order can repeat the folds. Small data needs it most."""
    return int(np.clip(_TESTING_WORK // (len(data) * _work_per_row(data)), 1, _MOST_TEST_RUNS))


def unaffordable_models(data: Dataset) -> list[str]:
    """Return the usual models that would take longer than all the others together."""
    return ["boosting"] if _work_per_row(data) > _MOST_WORK_PER_ROW_FOR_BOOSTING else []


def is_worth_stopping(data: Dataset) -> bool:
    """Return whether slow models take long enough for the hopeless ones to be stopped early."""
    return len(data) >= _ROWS_WORTH_STOPPING


def usable_rows(data: Dataset) -> Ints:
    """Return the rows that have a class and a weight."""
    return np.flatnonzero(usable(data.y, data.weights))


def sample(data: Dataset, n_rows: int, seed: int) -> Dataset:
    """Return at most `n_rows` usable rows, drawn at random in each class's proportion."""
    if len(data) <= n_rows:
        return data
    rows = np.random.default_rng(seed).permutation(usable_rows(data))
    y = data.y[rows]
    counts = np.bincount(y)
    place_in_class = np.empty(len(rows))
    place_in_class[np.argsort(y, kind="stable")] = np.concatenate(list(map(np.arange, counts)))
    # Each class's first row comes first, so even the rarest class is in the sample.
    chosen = np.argsort(place_in_class / counts[y], kind="stable")[:n_rows]
    return data.take(np.sort(rows[chosen]))


def _work_per_row(data: Dataset) -> int:
    """Most models fit once for each class, at a cost that grows with the features."""
    return (len(data.features) + 10) * len(data.classes)
