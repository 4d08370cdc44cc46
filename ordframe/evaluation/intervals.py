"""What so few rows must leave open about a score, however well the folds agree."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, ndtri

from ordframe.arrays import Floats
from ordframe.evaluation.metrics import MAE, Cost, MaximumMAE, MinimumSensitivity
from ordframe.metric import Metric, Predictions, RowMetric

# Each row also trains the models that the others test. In simulations with unstable learners, that
# makes a mean over rows vary up to this many times as much as one over independent rows.
_OVERLAP = 1.6


@dataclass(frozen=True, eq=False)
class TestedRows:
    """The rows behind a model's scores on one data set."""

    confusion: Floats
    """The mean over the runs."""
    weight_norms: Floats
    """For each class, the root of the sum of its squared weights."""
    n_groups: int | None

    def interval(self, metric: Metric, score: float, confidence: float) -> tuple[float, float]:
        """Return the narrowest confidence interval that these rows can justify."""
        tail = (1 - confidence) / 2
        ends = [*self._bounds_from_counts(metric, score, tail)]
        if self.n_groups or not ends or isinstance(metric, MAE | Cost):
            power = metric.power if isinstance(metric, RowMetric) else 1
            unseen, extremes = self._unseen_share(metric, tail), self._extremes(metric)
            ends += list(((1 - unseen) * score**power + unseen * extremes**power) ** (1 / power))
        return float(min(ends)), float(max(ends))

    def least_margin(self, metric: Metric, confidence: float) -> float:
        """Return by how much two models may differ on rows of a kind that the data lack."""
        unseen = self._unseen_share(metric, (1 - confidence) / 2)
        return unseen * float(np.ptp(self._extremes(metric)))

    def _bounds_from_counts(self, metric: Metric, score: float, tail: float) -> tuple[float, ...]:
        """Return an interval for independent rows, for the metrics that have a formula for one."""
        if isinstance(metric, MinimumSensitivity):
            totals, sizes = self.confusion.sum(axis=1), self._class_sizes()
            recalls = self.confusion.diagonal()[totals > 0] / totals[totals > 0]
            # Any class may look the worst by chance, so they share the upper tail. Chance acts
            # twice, through a class's training rows and its test rows, which halves their worth.
            missed = _least_share(1 - recalls, sizes / 2, tail / len(sizes)).max()
            return float(_least_share(recalls, sizes, tail).min()), float(1 - missed)
        if metric.is_row_mean and metric.limits == (0, 1):
            right, wrong = _least_share(np.array([score, 1 - score]), self._size(), tail)
            return float(right), float(1 - wrong)
        if isinstance(metric, MAE | Cost) and metric.is_row_mean:
            # Stratified folds hide how the classes' shares vary from one sample to the next.
            margin = float(_margin(self._variance(metric), self._size(), tail))
            return score - margin, score + margin
        return ()

    def _unseen_share(self, metric: Metric, tail: float) -> float:
        """Return how common a kind of row, or of group, can be, and still be absent by chance."""
        is_of_one_class = isinstance(metric, MaximumMAE | MinimumSensitivity)
        size = self._class_sizes().min() if is_of_one_class else self._size()
        if self.n_groups:
            size = max(size * min(self.n_groups / self._size(), 1), 1)
        return float(1 - tail ** (1 / size))

    def _extremes(self, metric: Metric) -> Floats:
        """Return the scores of rows that are all right, and all as wrong as can be."""
        if isinstance(metric, Cost):
            return np.array(metric.limits)
        ranks = np.arange(len(self.confusion))
        farthest = np.where(ranks < len(ranks) / 2, ranks[-1], 0)
        certain, weights = np.eye(len(ranks)), np.ones(len(ranks))
        cases = (Predictions(ranks, each, certain[each], weights) for each in (ranks, farthest))
        return np.array([metric.score(case) for case in cases], dtype=float)

    def _variance(self, metric: MAE | Cost) -> float:
        costs = metric.per_cell(self.confusion[np.newaxis])
        mean = np.average(costs, weights=self.confusion)
        return float(np.average((costs - mean) ** 2, weights=self.confusion))

    def _size(self) -> float:
        """Return Kish's effective number of rows, which is their number if weights are equal."""
        return float((self.confusion.sum() / np.hypot.reduce(self.weight_norms)) ** 2)

    def _class_sizes(self) -> Floats:
        totals = self.confusion.sum(axis=1)
        return np.asarray((totals[totals > 0] / self.weight_norms[totals > 0]) ** 2)


def _least_share(shares: Floats, sizes: Floats | float, tail: float) -> Floats:
    """Return Clopper and Pearson's lower bound for each share, or that for overlapping folds."""
    shares = shares.clip(0, 1)
    counts = shares * sizes
    exact = np.where(counts > 0, betaincinv(counts, sizes - counts + 1, tail), 0.0)
    return np.asarray(np.minimum(exact, shares - _margin(shares * (1 - shares), sizes, tail)))


def _margin(variances: Floats | float, sizes: Floats | float, tail: float) -> Floats:
    return np.asarray(ndtri(1 - tail) * np.sqrt(_OVERLAP * variances / sizes))
