"""The squared distance between centroids."""

from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Floats
from ordframe.lsm import LSM
from ordframe_measures.summaries import Moments


class CentroidDistance(LSM):
    """Squared distance between the centroids; after whitening, the Mahalanobis distance squared."""

    rows_per_resample = 10_000

    def separability(self, a: Floats, b: Floats) -> float:
        return float(self.matrix([a, b])[0, 1])

    def matrix(self, classes: Sequence[Floats]) -> Floats:
        return Moments.of_classes(classes).gaps()

    def unbiased_matrix(self, classes: Sequence[Floats]) -> Floats:
        moments = Moments.of_classes(classes)
        # A centroid's own sampling error adds this much to its squared distance from any other.
        errors = moments.variances.sum(axis=1) / [len(rows) for rows in classes]
        gaps: Floats = moments.gaps() - (errors[:, None] + errors)
        np.fill_diagonal(gaps, 0)
        return gaps
