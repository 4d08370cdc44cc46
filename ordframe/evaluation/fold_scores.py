"""What an experiment keeps of a data set's folds, and of each model's scores on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ordframe.arrays import Floats, Ints, starts_of
from ordframe.data.observations import Observations
from ordframe.errors import UsageError
from ordframe.evaluation import pooling
from ordframe.evaluation.folds import Dealer
from ordframe.evaluation.intervals import TestedRows
from ordframe.evaluation.significance import Estimate
from ordframe.metric import ConfusionMetric, Metric, Predictions, RowMetric

_WEIGHT_NORMS = "(weight norms)"


@dataclass(frozen=True, eq=False)
class Design:
    """What the statistics need to know of one data set's folds."""

    sizes: Ints
    """The numbers of training rows and of test rows in each fold of each run."""
    n_groups: int | None
    has_even_folds: bool
    """Whether the folds are alike enough for a mean over them to stand for a mean over rows."""

    @classmethod
    def of(cls, rows: Observations, dealer: Dealer, seeds: range) -> Self:
        sizes = np.concatenate([dealer.sizes(rows, seed) for seed in seeds])
        n_groups = None if rows.groups is None else rows.usable().n_independent
        is_wekas = n_groups is None and not dealer.given
        return cls(sizes, n_groups, is_wekas and (dealer.is_repeatable or not rows.is_weighted))

    def estimate(self, per_fold: Floats) -> Estimate:
        training, test = self.sizes.sum(axis=0)
        return Estimate.of(per_fold, float(test / training), self.n_groups)


class _Unscored(NamedTuple):
    """Rows that wait for the rest of their run, for the metrics that need all of it."""

    metrics: Mapping[str, Metric]
    rows: Predictions
    sizes: Ints


@dataclass(frozen=True, eq=False)
class FoldScores:
    """One model's folds on one data set."""

    confusions: Floats
    """Indexed [fold, actual, predicted]."""
    measured: Mapping[str, Floats]
    """Per fold, what the confusion matrix cannot tell: other metrics, and the weights' norms."""
    unscored: _Unscored | None = None

    @classmethod
    def measure(
        cls, metrics: Mapping[str, Metric], predictions: Predictions, tests: list[Ints]
    ) -> "FoldScores":
        """Score predictions that come fold after fold, given each fold's test rows."""
        scored, starts = predictions.scored, starts_of(tests)
        if len(scored) < len(predictions):
            starts = np.searchsorted(np.flatnonzero(predictions.is_scored), starts)
        measured, waiting = {_WEIGHT_NORMS: scored.weight_norms(starts)}, {}
        for name, metric in metrics.items():
            if metric.is_row_mean or isinstance(metric, RowMetric):
                measured[name] = metric.score_folds(scored, starts)
            else:
                waiting[name] = metric
        unscored = _Unscored(waiting, scored, np.diff(starts)) if waiting else None
        return cls(scored.confusions(starts), measured, unscored)

    @classmethod
    def joined(cls, parts: Sequence["FoldScores"]) -> "FoldScores":
        """Put folds one after another: all the parts of one run, or else whole runs."""
        waiting = [part.unscored for part in parts if part.unscored]
        if len(parts) == 1 and not waiting:
            return parts[0]
        measured = {
            name: np.concatenate([part.measured[name] for part in parts])
            for name in parts[0].measured
        }
        if waiting:
            rows = Predictions.joined([each.rows for each in waiting])
            sizes = np.concatenate([each.sizes for each in waiting])
            for name, metric in waiting[0].metrics.items():
                measured[name] = pooling.from_predictions(rows, sizes, metric)
        return cls(np.concatenate([part.confusions for part in parts]), measured)

    def of(self, name: str, metric: Metric) -> Floats:
        """Return the metric of that name for each fold, NaN for a fold without labelled rows."""
        if isinstance(metric, ConfusionMetric):
            scores = np.full(len(self.confusions), np.nan)
            has_rows = self.confusions.any(axis=(1, 2))
            scores[has_rows] = metric.from_confusions(self.confusions[has_rows])
            return scores
        if name not in self.measured:
            raise UsageError(
                f"The metric {name!r} needs each row's prediction, which an experiment does not "
                f"keep. Ask for it beforehand: compare(..., metrics=[{name!r}])."
            )
        return self.measured[name]

    def pooled(self, name: str, metric: Metric, design: Design, runs: int) -> Floats:
        """Return a figure for each fold, such that their mean over a run is that run's score."""
        is_mean_enough = metric.is_row_mean and design.has_even_folds
        if is_mean_enough or not isinstance(metric, ConfusionMetric | RowMetric):
            return self.of(name, metric)
        if isinstance(metric, ConfusionMetric):
            by_run = np.split(self.confusions, runs)
            return np.concatenate([pooling.from_totals(r, metric.from_confusions) for r in by_run])
        scores = self.of(name, metric).reshape(runs, -1)
        weights = self.confusions.sum(axis=(1, 2)).reshape(runs, -1)
        return np.concatenate(
            [pooling.from_roots(*run, metric.power) for run in zip(scores, weights, strict=True)]
        )

    def tested_rows(self, runs: int, n_groups: int | None) -> TestedRows:
        first_run = np.split(self.measured[_WEIGHT_NORMS], runs)[0]
        return TestedRows(
            (self.confusions / runs).sum(axis=0), np.hypot.reduce(first_run, axis=0), n_groups
        )
