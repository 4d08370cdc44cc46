"""The discriminant ratio of Bellmann et al. (2022), equation 12."""

from collections.abc import Sequence

from ordframe.arrays import Floats, Ints
from ordframe.lsm import LSM
from ordframe_measures.summaries import Moments, gaps_over_spreads


class DiscriminantRatio(LSM):
    """Squared distance between the centroids, over the spread of the two classes."""

    rows_per_resample = 10_000

    def separability(self, a: Floats, b: Floats) -> float:
        return float(self.matrix([a, b])[0, 1])

    def matrix(self, classes: Sequence[Floats]) -> Floats:
        return _ratios(Moments.of_classes(classes))

    def table_matrix(self, X: Floats, y: Ints) -> Floats:
        return _ratios(Moments.of_table(X, y))


def _ratios(moments: Moments) -> Floats:
    return gaps_over_spreads(moments.gaps(), moments.variances)
