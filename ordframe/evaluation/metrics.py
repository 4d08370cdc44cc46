"""The built-in metrics. All heed row weights, and count absent classes in rank distances."""

from typing import ClassVar

import numpy as np

from ordframe.arrays import Floats, Ints, rank_distances
from ordframe.errors import UsageError
from ordframe.evaluation.plugin import NO_COSTS
from ordframe.metric import ConfusionMetric, Predictions, RowMetric


class Accuracy(ConfusionMetric):
    """The share of rows predicted rightly."""

    is_row_mean = True
    limits = (0, 1)

    def from_confusions(self, confusions: Floats) -> Floats:
        return _mean_over_rows(_distances(confusions) == 0, confusions)


class Kappa(ConfusionMetric):
    """Cohen's kappa, as Weka gives it: accuracy beyond chance agreement."""

    limits = (-1, 1)

    def from_confusions(self, confusions: Floats) -> Floats:
        confusions = _moderate(confusions)
        totals = confusions.sum(axis=(1, 2))
        observed = Accuracy().from_confusions(confusions)
        chance = (confusions.sum(axis=2) * confusions.sum(axis=1)).sum(axis=1) / totals**2
        return _ratio(observed - chance, 1 - chance, undefined=1.0)


class MinimumSensitivity(ConfusionMetric):
    """The lowest recall among the classes that have test rows."""

    limits = (0, 1)
    decision = "balanced-mode"

    def from_confusions(self, confusions: Floats) -> Floats:
        recalls = _mean_per_class(_distances(confusions) == 0, confusions)
        return np.asarray(np.nanmin(recalls, axis=1))


class MAE(ConfusionMetric):
    """The mean distance in ranks between the actual and the predicted class."""

    higher_is_better = False
    uses_order = True
    is_row_mean = True
    limits = (0, np.inf)
    decision = "median"

    def per_cell(self, confusions: Floats) -> Floats:
        return _distances(confusions).astype(np.float64)

    def from_confusions(self, confusions: Floats) -> Floats:
        return _mean_over_rows(self.per_cell(confusions), confusions)


class AverageMAE(MAE):
    """The rank MAE of each class that has test rows, averaged: rare classes count in full."""

    is_row_mean = False
    decision = "balanced"

    def from_confusions(self, confusions: Floats) -> Floats:
        return np.asarray(np.nanmean(_mean_per_class(_distances(confusions), confusions), axis=1))


class MaximumMAE(MAE):
    """The rank MAE of the worst class."""

    is_row_mean = False
    decision = "balanced"

    def from_confusions(self, confusions: Floats) -> Floats:
        return np.asarray(np.nanmax(_mean_per_class(_distances(confusions), confusions), axis=1))


class OffByOneAccuracy(ConfusionMetric):
    """The share of rows predicted at most one rank away."""

    uses_order = True
    is_row_mean = True
    limits = (0, 1)
    decision = "within-one"

    def from_confusions(self, confusions: Floats) -> Floats:
        return _mean_over_rows(_distances(confusions) <= 1, confusions)


class Cost(ConfusionMetric):
    """The mean cost of a prediction, by the matrix that `--costs` gives."""

    higher_is_better = False
    is_row_mean = True

    costs: Floats | None = None

    def use(self, costs: Floats) -> None:
        """Take the matrix, in the order of the classes that are to be scored."""
        self.costs, self.limits = costs, (costs.min(), costs.max())

    def per_cell(self, confusions: Floats) -> Floats:
        if self.costs is None:
            raise UsageError(NO_COSTS)
        return self.costs

    def from_confusions(self, confusions: Floats) -> Floats:
        return _mean_over_rows(self.per_cell(confusions), confusions)


class LinearKappa(ConfusionMetric):
    """Cohen's kappa, with each mistake costing its distance in ranks."""

    uses_order = True
    limits = (-1, 1)
    decision = "median"
    costs: ClassVar[str] = "linear"

    def from_confusions(self, confusions: Floats) -> Floats:
        return np.array([self._kappa(confusion) for confusion in _moderate(confusions)])

    def _kappa(self, confusion: Floats) -> float:
        from sklearn.metrics import cohen_kappa_score  # Slow to import.

        actual, predicted, weights = _cells(confusion)
        if np.array_equal(actual, predicted):  # With one class the formula is 0/0.
            return 1.0
        ranks = np.arange(len(confusion))
        kappa = cohen_kappa_score(
            actual, predicted, labels=ranks, weights=self.costs, sample_weight=weights
        )
        return float(kappa)


class QuadraticKappa(LinearKappa):
    """Cohen's kappa, with each mistake costing its squared distance in ranks."""

    costs = "quadratic"


class KendallTau(ConfusionMetric):
    """Kendall's tau-b between actual and predicted ranks; 0 if either is constant."""

    uses_order = True
    limits = (-1, 1)
    decision = "median"

    def from_confusions(self, confusions: Floats) -> Floats:
        return np.array([self._correlation(*_cells(each)) for each in _moderate(confusions)])

    def _correlation(self, actual: Ints, predicted: Ints, weights: Floats) -> float:
        from scipy.stats import weightedtau  # Slow to import.

        if np.ptp(actual) == 0 or np.ptp(predicted) == 0:
            return 0.0
        # A pair of cells stands for the product of their weights in pairs of rows.
        found = weightedtau(actual, predicted, rank=False, weigher=weights.item, additive=False)
        return float(found.statistic)


class SpearmanRho(ConfusionMetric):
    """Spearman's rho between actual and predicted ranks; 0 if either is constant."""

    uses_order = True
    limits = (-1, 1)
    decision = "median"

    def from_confusions(self, confusions: Floats) -> Floats:
        # SciPy's takes no weights.
        confusions = _moderate(confusions)
        actual, actual_spread = _centred_midranks(confusions.sum(axis=2))
        predicted, predicted_spread = _centred_midranks(confusions.sum(axis=1))
        covariance = np.einsum("fa,fap,fp->f", actual, confusions, predicted)
        return _ratio(covariance, np.sqrt(actual_spread * predicted_spread), undefined=0.0)


class RankedProbabilityScore(RowMetric):
    """The squared error of the cumulative probabilities, summed over the cuts."""

    higher_is_better = False
    limits = (0, np.inf)
    uses_order = True

    def per_row(self, predictions: Predictions) -> Floats:
        return _sum_of_squares(_probability_errors(predictions).cumsum(axis=1))


class ProbabilityMAE(RowMetric):
    """Weka's "Mean absolute error": of the probabilities, not of the ranks."""

    higher_is_better = False
    limits = (0, np.inf)

    def per_row(self, predictions: Predictions) -> Floats:
        errors = np.abs(_probability_errors(predictions))
        return np.asarray(errors.sum(axis=1) / predictions.n_classes)


class ProbabilityRMSE(RowMetric):
    """Weka's "Root mean squared error", of the probabilities."""

    higher_is_better = False
    limits = (0, np.inf)
    is_row_mean = False
    power = 2

    def per_row(self, predictions: Predictions) -> Floats:
        return _sum_of_squares(_probability_errors(predictions)) / predictions.n_classes


def _moderate(confusions: Floats) -> Floats:
    """Scale each matrix by a power of two, so that products of weights stay within range."""
    powers = np.frexp(confusions.max(axis=(1, 2), keepdims=True))[1]
    return np.asarray(np.ldexp(confusions, -powers))


def _distances(confusions: Floats) -> Ints:
    return rank_distances(confusions.shape[1])


def _mean_over_rows(per_cell: np.ndarray, confusions: Floats) -> Floats:
    return np.asarray((per_cell * confusions).sum(axis=(1, 2)) / confusions.sum(axis=(1, 2)))


def _mean_per_class(per_cell: np.ndarray, confusions: Floats) -> Floats:
    return _ratio((per_cell * confusions).sum(axis=2), confusions.sum(axis=2), undefined=np.nan)


def _ratio(above: Floats, below: Floats, undefined: float) -> Floats:
    ratios = np.full(above.shape, undefined)
    np.divide(above, below, out=ratios, where=below > 0)
    return ratios


def _cells(confusion: Floats) -> tuple[Ints, Ints, Floats]:
    """Return a confusion matrix as weighted rows: actual classes, predicted classes, weights."""
    actual, predicted = np.nonzero(confusion)
    return actual, predicted, confusion[actual, predicted]


def _centred_midranks(counts: Floats) -> tuple[Floats, Floats]:
    """Return each class's midrank less the mean one, and their weighted sum of squares."""
    midranks = counts.cumsum(axis=1) - counts / 2 - counts.sum(axis=1, keepdims=True) / 2
    return midranks, (counts * midranks**2).sum(axis=1)


def _probability_errors(predictions: Predictions) -> Floats:
    errors = predictions.probabilities.copy()
    errors[np.arange(len(errors)), predictions.actual] -= 1
    return errors


def _sum_of_squares(rows: Floats) -> Floats:
    return np.asarray(np.einsum("rc,rc->r", rows, rows))
