"""Tests of whether models differ: the corrected resampled t-test and Friedman's test."""

from dataclasses import dataclass
from math import isnan, nan, sqrt
from typing import Literal

import numpy as np
from scipy import stats

from ordframe.arrays import Floats

Outcome = Literal["win", "tie", "loss"]


@dataclass(frozen=True)
class Estimate:
    """The mean of per-fold figures, with Nadeau and Bengio's error for overlapping folds."""

    mean: float
    standard_error: float
    n_folds: int

    @classmethod
    def of(
        cls, per_fold: Floats, test_to_training: float, n_groups: int | None = None
    ) -> "Estimate":
        """Estimate from the figures that are not NaN, given the ratio of test to training rows.

        However often they are dealt out, a few groups are only as many observations.
        """
        known = per_fold[~np.isnan(per_fold)]
        if len(known) < 2:
            return cls(float(known[0]) if len(known) else nan, nan, len(known))
        n_folds = min(len(known), n_groups or len(known))
        variance = (1 / n_folds + test_to_training) * known.var(ddof=1)
        return cls(float(known.mean()), sqrt(variance), n_folds)

    def interval(self, confidence: float) -> tuple[float, float]:
        margin = self.standard_error * float(stats.t.ppf((1 + confidence) / 2, self.n_folds - 1))
        return self.mean - margin, self.mean + margin

    def p_value(self) -> float:
        """Return the two-sided p-value for a true mean of 0; NaN with fewer than two folds."""
        if self.standard_error == 0:
            return float(self.mean == 0)
        return 2 * float(stats.t.sf(abs(self.mean) / self.standard_error, self.n_folds - 1))


@dataclass(frozen=True)
class TTest:
    """The corrected resampled t-test of a model against a baseline, on one data set."""

    difference: float
    """The model's mean score less the baseline's; NaN if either failed."""
    interval: tuple[float, float]
    """The confidence interval of the difference, at 1 less the significance level."""
    p_value: float
    outcome: Outcome | None
    """For the model, heeding whether higher or lower is better. None if either failed."""


def t_test(differences: Estimate, *, higher_is_better: bool, significance: float) -> TTest:
    """Test the per-fold differences between a model and a baseline."""
    p_value = differences.p_value()
    outcome: Outcome | None = None if isnan(differences.mean) else "tie"
    if p_value <= significance:
        outcome = "win" if (differences.mean > 0) == higher_is_better else "loss"
    return TTest(differences.mean, differences.interval(1 - significance), p_value, outcome)


@dataclass(frozen=True)
class Ranking:
    """The models' ranks, 1 being the best, over the data sets that all ranked models finished."""

    mean_ranks: dict[str, float]
    """NaN for a model that has no score on any data set."""
    n_datasets: int
    statistic: float
    """Friedman's chi-squared. NaN with fewer than three models or two data sets."""
    p_value: float


def ranking(models: tuple[str, ...], losses: Floats) -> Ranking:
    """Rank the models from a table of [data set, model] in which lower is better."""
    # Equal means that were summed from different folds may differ in their last bits.
    ranks = stats.rankdata(losses.round(12), axis=1, nan_policy="omit")
    means = ranks.mean(axis=0) if len(ranks) else np.full(len(models), nan)
    ranks = ranks[:, ~np.isnan(means)]
    if ranks.shape[1] < 3 or len(ranks) < 2:
        statistic, p_value = nan, nan
    elif np.ptp(ranks) == 0:
        statistic, p_value = 0.0, 1.0
    else:
        statistic, p_value = map(float, stats.friedmanchisquare(*ranks.T))
    return Ranking(dict(zip(models, means.tolist(), strict=True)), len(ranks), statistic, p_value)
