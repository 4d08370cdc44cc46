"""What the resamples say about an order."""

import math
from itertools import combinations

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.detection.result import LIKELY, Conclusion
from ordframe.detection.triples import TIE, excesses, reordered, triples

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
# The mean rise is more than chance if it lies this many of its standard errors above 0.
_CLEAR_RISE = 2.0
# That ratio is itself estimated, and is settled once it is this many of its own errors from there.
_SETTLING_ERRORS = 2.5


class Evidence:
    """A tally of resamples. Their matrices and orders number the classes as `classes` does."""

    def __init__(self, classes: Ints, sizes: Ints) -> None:
        """Take the classes, and how many independent rows or groups each has."""
        self.classes = classes
        """The classes under test, in the order under test."""
        self.matrices: list[Floats] = []
        self.orders: list[Ints] = []
        self._kept_cuts: list[Bools] = []
        self._trends: list[bool] = []
        self._rises: list[float] = []
        # The error of a small squared distance shrinks with the sizes of its classes.
        errors = np.sum([1 / sizes[places] for places in triples(len(classes))], axis=0)
        self._precisions = errors**-2 / np.sum(errors**-2)
        self._pair_precisions = _by_pair(self._precisions, len(classes))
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
        self._rises.append(self._mean_rise(matrix, excess))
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
        return bool((np.abs(log_odds) >= _SETTLING_LOG_ODDS).all()) and self._is_rise_settled()

    def support(self) -> float | None:
        """Return the share of resamples that gave the same order."""
        return float(np.all(self._kept_cuts, axis=1).mean()) if len(self) else None

    def sure_cuts(self) -> Bools:
        """Return, for each two neighbours, whether the resamples keep every class on its side."""
        if not self.is_enough:
            return np.zeros(max(len(self.classes) - 1, 0), dtype=bool)
        return np.asarray(np.mean(self._kept_cuts, axis=0) >= SURE)

    def class_apart(self) -> int | None:
        """Return the class, if any, that is surely further from the others than any two of them."""
        if not self.is_enough:
            return None
        matrices = np.array(self.matrices)
        place = int(matrices.sum(axis=(0, 1)).argmax())
        rest = np.delete(np.arange(len(self.classes)), place)
        is_apart = matrices[:, place, rest].min(axis=1) > reordered(matrices, rest).max(axis=(1, 2))
        return int(self.classes[place]) if is_apart.mean() >= SURE else None

    def conclusion(self, matrix: Floats) -> Conclusion:
        """Sum up, given the matrix of all the rows and classes."""
        if not self.is_enough:
            return "untested"
        violated = self._surely_violated(reordered(matrix, self.classes))
        if violated.max() >= _STRAY_SHARE * math.comb(len(self.classes) - 1, 2):
            return "not-ordered"
        cuts = np.array(self._kept_cuts)
        could_be_whole = len(self.classes) == len(matrix) and not violated.any()
        support = cuts.all(axis=1).mean() if could_be_whole else 0
        if support >= SURE:
            return "ordered"
        has_rise = self._rise_in_errors() >= _CLEAR_RISE
        # An order that just misses as a whole has parts that pass or miss by the luck of the seed.
        if has_rise and support >= LIKELY:
            return "likely-ordered"
        # It takes three tiers to make an order: two only differ.
        sure = cuts[:, self.sure_cuts()]
        has_tiers = sure.shape[1] >= 2 and sure.all(axis=1).mean() >= SURE
        if has_tiers or np.mean(self._trends) >= SURE:
            return "partly-ordered"
        return "likely-ordered" if has_rise else "no-evidence"

    def _mean_rise(self, matrix: Floats, excess: Floats) -> float:
        """Return how far a triple's outer score tops both inner ones, relative to their size.

        This pools weak signs from every triple. Noise, equidistant classes and mere clusters have
        no rise but by chance.
        """
        peak = np.abs(matrix).max() or 1.0  # The squares of huge scores would overflow.
        size = math.sqrt((self._pair_precisions * np.square(matrix / peak)).sum())
        return -float(self._precisions @ excess / peak) / size if size else 0.0

    def _rise_in_errors(self) -> float:
        """Half-samples vary as the data would, so their spread is the standard error."""
        return float(np.mean(self._rises)) / max(float(np.std(self._rises)), TIE)

    def _is_rise_settled(self) -> bool:
        if (self.support() or 0) >= SURE:  # A sure order has no need of the rise.
            return True
        error = math.sqrt((1 + _CLEAR_RISE**2 / 2) / len(self))
        return abs(self._rise_in_errors() - _CLEAR_RISE) >= _SETTLING_ERRORS * error

    def _surely_violated(self, matrix: Floats) -> Ints:
        """Count each class's triples that are out of order in the matrix and in the resamples."""
        is_violated = (self._times_violated >= SURE * len(self)) & (excesses(matrix) > 0).any(0)
        members = np.concatenate([places[is_violated] for places in triples(len(matrix))])
        return np.bincount(members, minlength=len(matrix))


def _by_pair(weights: Floats, n_classes: int) -> Floats:
    """Return a matrix that gives each two classes the total weight of their triples."""
    totals = np.zeros((n_classes, n_classes))
    for pair in combinations(triples(n_classes), 2):
        np.add.at(totals, pair, weights)
    return totals
