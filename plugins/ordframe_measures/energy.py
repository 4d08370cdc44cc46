"""The energy distance between two samples."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.spatial.distance import cdist

from ordframe.arrays import Floats, Ints, counted_rows
from ordframe.lsm import LSM
from ordframe.parameters import check_whole
from ordframe.runtime.threads import blocks, thread_map

_DISTANCES_PER_BLOCK = 2**20


class EnergyDistance(LSM):
    """Mean distance between the classes less that within them; sees shape as well as place."""

    def __init__(self, max_rows: int = 5_000) -> None:
        """The cost is quadratic, so a larger class is thinned evenly to `max_rows` rows."""
        check_whole("max_rows", max_rows, 2)
        self.max_rows = max_rows

    def separability(self, a: Floats, b: Floats) -> float:
        return float(self.matrix([a, b])[0, 1])

    def matrix(self, classes: Sequence[Floats]) -> Floats:
        samples = [self._thinned(*counted_rows(rows)) for rows in classes]
        return np.maximum(_energy(_mean_distances(samples)), 0)

    def unbiased_matrix(self, classes: Sequence[Floats]) -> Floats:
        means = _mean_distances([counted_rows(rows) for rows in classes])
        sizes = np.array([len(rows) for rows in classes])
        # This leaves out each row's distance to itself.
        means[np.diag_indices_from(means)] *= sizes / (sizes - 1)
        return _energy(means)

    def _thinned(self, rows: Floats, counts: Ints) -> tuple[Floats, Ints]:
        if len(rows) <= self.max_rows:
            return rows, counts
        kept = np.diff(counts.cumsum() * self.max_rows // counts.sum(), prepend=0)
        return rows[kept > 0], kept[kept > 0]


def _energy(means: Floats) -> Floats:
    within = means.diagonal()
    return 2 * means - (within[:, None] + within)


def _mean_distances(samples: Sequence[tuple[Floats, Ints]]) -> Floats:
    """Return the mean distance between the rows of each two classes, and within each class."""
    means = np.empty((len(samples), len(samples)))
    for i, j in combinations_with_replacement(range(len(samples)), 2):
        means[i, j] = means[j, i] = _mean_distance(*samples[i], *samples[j])
    return means


def _mean_distance(a: Floats, a_counts: Ints, b: Floats, b_counts: Ints) -> float:
    def total(block: slice) -> float:
        return float(a_counts[block] @ cdist(a[block], b) @ b_counts)

    parts = blocks(len(a), _DISTANCES_PER_BLOCK // len(b))
    return sum(thread_map(total, parts)) / int(a_counts.sum() * b_counts.sum())
