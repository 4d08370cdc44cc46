"""The categorical discriminant ratio of Bellmann et al. (2022), equations 13 to 16.

As printed, equation 16 scores a class against itself above 0 when its mode is tied. Here the
gap in a feature is half the total-variation distance between the uniform distributions on the two
classes' modes. With unique modes that is equation 16 exactly.
"""

from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Floats
from ordframe.lsm import LSM
from ordframe_measures.centroids import gaps_over_spreads


class CategoricalDiscriminantRatio(LSM):
    """The discriminant ratio for nominal features, with modes in place of means."""

    features = "nominal"
    rows_per_resample = 10_000

    def separability(self, a: Floats, b: Floats) -> float:
        return float(self.matrix([a, b])[0, 1])

    def matrix(self, classes: Sequence[Floats]) -> Floats:
        # The labels of all features lie side by side, so that one count covers them all.
        n_labels = np.max([rows.max(axis=0) for rows in classes], axis=0).astype(np.int64) + 1
        starts = np.cumsum(n_labels) - n_labels
        cells = [(rows.astype(np.int64) + starts).ravel() for rows in classes]
        counts = np.array([np.bincount(labels, minlength=n_labels.sum()) for labels in cells])

        mode_counts = np.maximum.reduceat(counts, starts, axis=1)
        is_mode = counts == mode_counts.repeat(n_labels, axis=1)
        modes = is_mode / np.add.reduceat(is_mode, starts, axis=1).repeat(n_labels, axis=1)
        gaps = np.empty((len(classes), len(classes)))
        for i, own in enumerate(modes):
            total_variation = np.add.reduceat(np.abs(modes - own), starts, axis=1) / 2
            gaps[i] = np.square(total_variation / 2).sum(axis=1)

        # Every mode of a feature differs from the same number of rows: all but its own.
        sizes = np.array([[len(rows)] for rows in classes])
        return gaps_over_spreads(gaps, (sizes - mode_counts) / np.maximum(sizes - 1, 1))
