"""What the resamples say about an order."""

import math

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.detection.result import Conclusion
from ordframe.detection.triples import excesses, reordered, triples

SURE = 0.99
"""A claim stands if it holds in this share of the resamples. The order under test was picked from
the same data, so 95% would pass some 3 in 100 samples of equidistant classes."""
LEAST_RESAMPLES = 20

# By chance a third of the triples are in order, and in mere clusters at most half.
_TREND_SHARE = 2 / 3
# A class does not fit the order if this share of its triples is surely out of order.
_STRAY_SHARE = 1 / 4
# Wald's sequential test, of a claim that fails in 3% of resamples against one that fails in 0.3%.
_FAILURE_WEIGHT, _SUCCESS_WEIGHT = math.log(0.03 / 0.003), math.log(0.97 / 0.997)
_SETTLING_LOG_ODDS = math.log(15)


class Evidence:
    """A tally of resamples. Their matrices and orders number the classes as `classes` does."""

    def __init__(self, classes: Ints) -> None:
        self.classes = classes
        """The classes under test, in the order under test."""
        self.matrices: list[Floats] = []
        self.orders: list[Ints] = []
        self._kept_cuts: list[Bools] = []
        self._trends: list[bool] = []
        self._times_violated = np.zeros(math.comb(len(classes), 3), dtype=np.int64)

    def __len__(self) -> int:
        return len(self.matrices)

    def add(self, matrix: Floats, order: Ints) -> None:
        """Count one resample's matrix and the order that was found in it."""
        excess = excesses(matrix).max(axis=0)
        self.matrices.append(matrix)
        self.orders.append(order)
        self._kept_cuts.append((np.maximum.accumulate(order) == np.arange(len(order)))[:-1])
        self._trends.append(bool((excess < 0).mean() > _TREND_SHARE))
        self._times_violated += excess > 0

    @property
    def is_enough(self) -> bool:
        """Whether there are enough resamples to be sure of anything."""
        return len(self) >= LEAST_RESAMPLES

    def is_settled(self) -> bool:
        """Return whether more resamples are unlikely to change any claim."""
        if not self.is_enough:
            return False
        claims = np.column_stack([self._kept_cuts, np.all(self._kept_cuts, axis=1), self._trends])
        log_odds = np.where(claims, _SUCCESS_WEIGHT, _FAILURE_WEIGHT).sum(axis=0)
        return bool((np.abs(log_odds) >= _SETTLING_LOG_ODDS).all())

    def support(self) -> float | None:
        """Return the share of resamples that gave the same order."""
        return float(np.all(self._kept_cuts, axis=1).mean()) if len(self) else None

    def sure_cuts(self) -> Bools:
        """Return, for each two neighbours, whether the resamples keep every class on its side."""
        if not self.is_enough:
            return np.zeros(max(len(self.classes) - 1, 0), dtype=bool)
        return np.asarray(np.mean(self._kept_cuts, axis=0) >= SURE)

    def conclusion(self, matrix: Floats) -> Conclusion:
        """Sum up, given the matrix of all the rows and classes."""
        if not self.is_enough:
            return "untested"
        violated = self._surely_violated(reordered(matrix, self.classes))
        if violated.max() >= _STRAY_SHARE * math.comb(len(self.classes) - 1, 2):
            return "not-ordered"
        cuts = np.array(self._kept_cuts)
        is_whole = len(self.classes) == len(matrix) and cuts.all(axis=1).mean() >= SURE
        if is_whole and not violated.any():
            return "ordered"
        # It takes three groups to make an order: two only differ.
        sure = cuts[:, self.sure_cuts()]
        has_groups = sure.shape[1] >= 2 and sure.all(axis=1).mean() >= SURE
        return "partly-ordered" if has_groups or np.mean(self._trends) >= SURE else "no-evidence"

    def _surely_violated(self, matrix: Floats) -> Ints:
        """Count each class's triples that are out of order in the matrix and in the resamples."""
        is_violated = (self._times_violated >= SURE * len(self)) & (excesses(matrix) > 0).any(0)
        members = np.concatenate([places[is_violated] for places in triples(len(matrix))])
        return np.bincount(members, minlength=len(matrix))
