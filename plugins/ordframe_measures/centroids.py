"""The measures that compare the centroids of the classes."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.lsm import LSM
from ordframe.runtime.threads import blocks

_CELLS_IN_CACHE = 2**15
_LEAST_ROWS_IN_BLOCK = 16
# Centroids that differ by less than this share of the spread differ by rounding alone.
_ROUNDING = 1e-11


class Moments(NamedTuple):
    """The centroid and the variances of each class, with a row for each."""

    origins: Floats
    """A data row. Offsets from it are exact in a constant column, and do not cancel if squared."""
    mean_offsets: Floats
    variances: Floats
    """0 for a class of one row."""

    @classmethod
    def of_classes(cls, classes: Sequence[Floats]) -> Self:
        """Summarise each class on its own."""
        parts = [cls.of_table(rows, np.zeros(len(rows), dtype=np.int64)) for rows in classes]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def of_table(cls, X: Floats, y: Ints) -> Self:
        """Summarise all the classes in one pass over the rows."""
        sizes = np.bincount(y)[:, None]
        origins = X[[(y == code).argmax() for code in range(len(sizes))]]
        totals, squares = _sums(X, y, origins)
        means = totals / sizes
        variances = np.maximum(squares - totals * means, 0) / np.maximum(sizes - 1, 1)
        return cls(origins, means, variances)

    def gaps(self) -> Floats:
        """Return the squared distances between the centroids."""
        origins, offsets = self.origins, self.mean_offsets
        blurs = _ROUNDING * np.sqrt(self.variances)
        gaps = np.empty((len(origins), len(origins)))
        for i in range(len(origins)):
            apart = (origins[i:] - origins[i]) + (offsets[i:] - offsets[i])
            apart *= np.abs(apart) > blurs[i:] + blurs[i]
            gaps[i, i:] = gaps[i:, i] = np.einsum("ij,ij->i", apart, apart)
        return gaps


def _sums(X: Floats, y: Ints, origins: Floats) -> Floats:
    """Return each class's sums of the offsets from its origin, and of their squares."""
    sums = np.zeros((2, *origins.shape))
    one_hot = np.eye(len(origins))
    for block in blocks(len(X), max(_CELLS_IN_CACHE // X.shape[1], _LEAST_ROWS_IN_BLOCK)):
        members = one_hot.take(y[block], axis=0).T
        offsets = origins.take(y[block], axis=0)
        np.subtract(X[block], offsets, out=offsets)
        sums[0] += members @ offsets
        sums[1] += members @ np.square(offsets, out=offsets)
    return sums


def gaps_over_spreads(gaps: Floats, variances: Floats) -> Floats:
    """Divide each pair's gap by the norms of its two variance vectors. 0/0 is 0."""
    norms = np.hypot.reduce(variances, axis=1, initial=0.0)
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(gaps / np.where(gaps > 0, norms[:, None] + norms, 1))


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
