"""Generated tasks whose true order is known, or that are known to have none."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data.observations import Observations

Random = np.random.Generator
Family = Callable[[Random], Observations]
"""Draws one task. If its classes have an order, it is that of their codes."""

# Half of these have three classes, where a chance order is likeliest.
_UNORDERED_SIZES = [
    (30,) * 3,
    (100, 10, 10),
    (100, 100, 10),
    (30,) * 4,
    (100, *[10] * 4),
    (20,) * 6,
]
_ROWS_PER_PERSON = 10


def _task(X: Floats, y: Ints, n_labels: int = 0) -> Observations:
    schema = Schema.plain(int(y.max()) + 1, np.full(X.shape[1], n_labels))
    return Observations.of_arrays(X, y, np.ones(len(y)), schema)


def _ranks(random: Random) -> Ints:
    return np.arange(random.choice([4, 5, 6])).repeat(random.choice([30, 100]))


def _straight(random: Random) -> Observations:
    """The classes are slices of a noisy score. Columns are correlated, and in mixed units."""
    n_rows, n_columns = random.choice([150, 400]), random.choice([4, 10, 40])
    shared = random.normal(size=(n_rows, 3)) @ random.normal(size=(3, n_columns))
    X = random.normal(size=(n_rows, n_columns)) + random.choice([0, 0.5, 2]) * shared
    X /= X.std(axis=0)
    score = X[:, :4] @ random.normal(size=4)
    score += random.choice([0.2, 0.6]) * score.std() * random.normal(size=n_rows)
    ranks = score.argsort().argsort() * random.choice([4, 6, 8]) // n_rows
    skewed = np.exp(X) if random.random() < 0.4 else X
    return _task(skewed * 10 ** random.uniform(-2, 2, n_columns), ranks)


def _curved(random: Random) -> Observations:
    """The classes lie along up to half a circle."""
    y = _ranks(random)
    angles = (y + random.random(len(y))) / (y.max() + 1) * random.uniform(0.6, 1) * np.pi
    X = random.normal(size=(len(y), random.choice([2, 5, 10])))
    X[:, :2] += 4 * np.column_stack([np.cos(angles), np.sin(angles)])
    return _task(X, y)


def _spread_only(random: Random) -> Observations:
    """All classes have one centre, and each is wider than the one before."""
    y = _ranks(random)
    return _task(random.normal(size=(len(y), random.choice([2, 5, 10]))) * 1.5 ** y[:, None], y)


def _along_a_line(random: Random, y: Ints, n_columns: int) -> Floats:
    X = random.normal(size=(len(y), n_columns))
    X[:, :2] += 0.4 * y[:, None]
    return X


def _unequal_sizes(random: Random) -> Observations:
    sizes = random.permutation([8, 15, 40, 100, 300])[: random.choice([4, 5])]
    y = np.arange(len(sizes)).repeat(sizes)
    return _task(_along_a_line(random, y, random.choice([5, 20])), y)


def _many_noise_columns(random: Random) -> Observations:
    y = _ranks(random)
    return _task(_along_a_line(random, y, random.choice([50, 200])), y)


def _label_columns(random: Random) -> Observations:
    """Each column has three labels, in no useful order, whose shares shift with the class."""
    y, n_columns = _ranks(random), random.choice([4, 10])
    hidden = random.normal(2 * y[:, None] / y.max() - 1, size=(len(y), n_columns))
    codes = random.permuted(np.tile([0.0, 1.0, 2.0], (n_columns, 1)), axis=1)
    return _task(codes[np.arange(n_columns), np.digitize(hidden, [-0.5, 0.5])], y, n_labels=3)


def _noise(random: Random) -> Observations:
    """The classes do not differ. Half the tasks have correlated columns."""
    sizes = _UNORDERED_SIZES[random.integers(len(_UNORDERED_SIZES))]
    y, n_columns = np.arange(len(sizes)).repeat(sizes), random.choice([2, 10, 50, 200])
    shared = random.normal(size=(len(y), 3)) @ random.normal(size=(3, n_columns))
    return _task(random.normal(random.choice([0, 2]) * shared), y)


def _nominal(random: Random) -> Observations:
    """Each class has a column of its own, so all lie equally far apart under any measure."""
    rows = _noise(random)
    marks = random.normal(4 * np.eye(len(rows.classes))[rows.y])
    return _task(np.hstack([marks, rows.X[:, len(rows.classes) :]]), rows.y)


def _two_clusters(random: Random) -> Observations:
    """There are two kinds of class, and those of a kind do not differ."""
    rows = _noise(random)
    return _task(np.column_stack([random.normal(4 * (rows.y % 2)), rows.X[:, 1:]]), rows.y)


def _repeated_people(random: Random) -> Observations:
    """Noise or nominal classes, with ten near copies of each row as a group."""
    is_noise = random.random() < 2 / 3
    rows = _noise(random) if is_noise else _nominal(random)
    people = np.arange(len(rows)).repeat(_ROWS_PER_PERSON)
    y = rows.y[people]
    if is_noise and random.random() < 0.5:
        # Neighbouring classes share people, which makes them look alike if rows are counted.
        y = np.minimum(y + np.arange(len(y)) % 2, y.max())
    return replace(_task(random.normal(rows.X[people, :20], 0.1), y), groups=people)


ORDERED: dict[str, Family] = {
    "straight": _straight,
    "curved": _curved,
    "spread only": _spread_only,
    "unequal sizes": _unequal_sizes,
    "many noise columns": _many_noise_columns,
    "label columns": _label_columns,
}
UNORDERED: dict[str, Family] = {
    "noise": _noise,
    "nominal": _nominal,
    "two clusters": _two_clusters,
    "repeated people": _repeated_people,
}
