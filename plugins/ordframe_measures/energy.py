"""The energy distance between two samples."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.spatial.distance import cdist

from ordframe.arrays import Floats, Ints
from ordframe.lsm import LSM
from ordframe.parallel import blocks, thread_map
from ordframe_measures.summaries import distinct_rows

_DISTANCES_PER_BLOCK = 2**20


class EnergyDistance(LSM):
    """Mean distance between the classes less that within them; sees shape as well as place."""

    def separability(self, a: Floats, b: Floats) -> float:
        return float(self.matrix([a, b])[0, 1])

    def matrix(self, classes: Sequence[Floats]) -> Floats:
        means = _mean_distances(classes)
        return np.maximum(_energy(means), 0)

    def unbiased_matrix(self, classes: Sequence[Floats]) -> Floats:
        means = _mean_distances(classes)
        sizes = np.array([len(rows) for rows in classes])
        # This leaves out each row's distance to itself.
        means[np.diag_indices_from(means)] *= sizes / (sizes - 1)
        return _energy(means)


def _energy(means: Floats) -> Floats:
    within = means.diagonal()
    return 2 * means - (within[:, None] + within)


def _mean_distances(classes: Sequence[Floats]) -> Floats:
    """Return the mean distance between the rows of each two classes, and within each class."""
    samples = [distinct_rows(rows) for rows in classes]
    means = np.empty((len(classes), len(classes)))
    for i, j in combinations_with_replacement(range(len(classes)), 2):
        means[i, j] = means[j, i] = _mean_distance(*samples[i], *samples[j])
    return means


def _mean_distance(a: Floats, a_counts: Ints, b: Floats, b_counts: Ints) -> float:
    def total(block: slice) -> float:
        return float(a_counts[block] @ cdist(a[block], b) @ b_counts)

    parts = blocks(len(a), _DISTANCES_PER_BLOCK // len(b))
    return sum(thread_map(total, parts)) / int(a_counts.sum() * b_counts.sum())
