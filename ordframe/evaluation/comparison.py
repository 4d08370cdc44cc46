"""The per-fold results of an experiment, and the statistics that compare its models."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ordframe.arrays import Floats, Ints, starts_of
from ordframe.data import Attribute, Dataset
from ordframe.data.observations import Observations
from ordframe.errors import UsageError, unknown_name
from ordframe.evaluation import pooling
from ordframe.evaluation.folds import Dealer
from ordframe.evaluation.intervals import TestedRows
from ordframe.evaluation.plugin import find_metric
from ordframe.evaluation.significance import Estimate, Ranking, TTest, ranking, t_test
from ordframe.metric import ConfusionMetric, Metric, Predictions, RowMetric
from ordframe.runtime.display import Displayable

_ROUNDING = 1e-14
_WEIGHT_NORMS = "(weight norms)"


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

    def pooled(self, name: str, metric: Metric, design: "Design", runs: int) -> Floats:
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


@dataclass(frozen=True)
class Failure:
    """Why a model has no scores on a data set."""

    dataset: str
    model: str
    message: str

    def __str__(self) -> str:
        return f"{self.model} failed on {self.dataset}: {self.message}"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Displayable):
    """The result of `compare`. Lists have an entry for each data set, NaN where a model failed."""

    models: tuple[str, ...]
    datasets: tuple[str, ...]
    runs: int
    folds: int
    seed: int
    """The seed of the first run; each later run adds 1."""
    has_order: tuple[bool, ...]
    """Per data set. Without an order, the metrics that need one are NaN."""
    designs: tuple[Design, ...]
    """For each data set."""
    results: Mapping[tuple[str, str], FoldScores]
    """By data set and model, for the pairs that did not fail."""
    failures: tuple[Failure, ...]
    notes: tuple[str, ...] = ()
    """Sentences for the user on what was set aside or decided."""
    _scores: dict[str, Floats] = field(default_factory=dict, init=False)

    def scores(self, metric: str = "accuracy") -> Floats:
        """Return the scores, indexed [data set, model, fold], the folds of run 1 coming first.

        A metric that is no mean over rows, such as kappa, is scored on each run as a whole. Its
        figures here are jackknife pseudo-values, whose mean over a run is that score.
        """
        if metric not in self._scores:
            self._scores[metric] = _tabulated(self, metric, by_run=True)
        return self._scores[metric]

    def higher_is_better(self, metric: str) -> bool:
        return find_metric(metric).higher_is_better

    def mean(self, metric: str = "accuracy") -> dict[str, list[float]]:
        """Return each model's mean over the runs."""
        return {model: [e.mean for e in self._estimates(metric, model)] for model in self.models}

    def average(self, metric: str = "accuracy") -> dict[str, float]:
        """Return each model's mean over the data sets that no model with scores failed on."""
        means = self._complete_means(metric)
        averages = means.mean(axis=0) if len(means) else np.full(len(self.models), np.nan)
        return dict(zip(self.models, averages.tolist(), strict=True))

    def interval(
        self, metric: str = "accuracy", confidence: float = 0.95
    ) -> dict[str, list[tuple[float, float]]]:
        """Return the confidence intervals of those means, corrected as the t-test is.

        None is narrower than the number of rows allows, however well the folds agree.
        """
        check_level("confidence", confidence)
        found = find_metric(metric)

        def widened(dataset: str, model: str, estimate: Estimate) -> tuple[float, float]:
            if np.isnan(estimate.mean):
                return np.nan, np.nan
            rows = self._tested_rows(dataset, model)
            ends = [
                *estimate.interval(confidence),
                *rows.interval(found, estimate.mean, confidence),
            ]
            low, high = np.clip([np.fmin.reduce(ends), np.fmax.reduce(ends)], *found.limits)
            return float(low), float(high)

        return {
            model: [
                widened(dataset, model, estimate)
                for dataset, estimate in zip(
                    self.datasets, self._estimates(metric, model), strict=True
                )
            ]
            for model in self.models
        }

    def t_test(
        self,
        model: str,
        baseline: str | None = None,
        metric: str = "accuracy",
        significance: float = 0.05,
    ) -> list[TTest]:
        """Test a model against a baseline, by default the first model, on each data set."""
        check_level("significance", significance)
        baseline = self.models[0] if baseline is None else baseline
        own, other = self._per_fold(metric, model), self._per_fold(metric, baseline)
        # Equivalent models may differ by rounding alone, and steadily enough to seem significant.
        differences = np.where(np.isclose(own, other, rtol=1e-12, atol=1e-14), 0.0, own - other)
        found, tests = find_metric(metric), []
        estimates = map(Design.estimate, self.designs, differences)
        for dataset, estimate in zip(self.datasets, estimates, strict=True):
            test = t_test(
                estimate, higher_is_better=found.higher_is_better, significance=significance
            )
            if estimate.standard_error < _ROUNDING:  # The folds agree, but other rows might not.
                margin = self._tested_rows(dataset, model).least_margin(found, 1 - significance)
                test = replace(test, interval=(estimate.mean - margin, estimate.mean + margin))
            tests.append(test)
        return tests

    def win_tie_loss(
        self, metric: str = "accuracy", baseline: str | None = None, significance: float = 0.05
    ) -> dict[str, tuple[int, int, int]]:
        """Count the data sets on which each other model beats, ties and loses to the baseline."""
        baseline = self.models[0] if baseline is None else baseline
        records = {}
        for model in (model for model in self.models if model != baseline):
            seen = Counter(t.outcome for t in self.t_test(model, baseline, metric, significance))
            records[model] = (seen["win"], seen["tie"], seen["loss"])
        return records

    def ranking(self, metric: str = "accuracy") -> Ranking:
        """Return the mean ranks over the data sets, with Friedman's test."""
        means = self._complete_means(metric)
        return ranking(self.models, -means if self.higher_is_better(metric) else means)

    def to_dict(
        self, metric: str = "accuracy", baseline: str | None = None, significance: float = 0.05
    ) -> dict[str, Any]:
        """Return one metric's means and tests as plain values."""
        baseline = self.models[0] if baseline is None else baseline
        records = self.win_tie_loss(metric, baseline, significance)
        return {
            "models": list(self.models),
            "datasets": list(self.datasets),
            "runs": self.runs,
            "folds": self.folds,
            "seed": self.seed,
            "metric": metric,
            "higher_is_better": self.higher_is_better(metric),
            "baseline": baseline,
            "significance": significance,
            "mean": self.mean(metric),
            "average": self.average(metric),
            "interval": self.interval(metric, 1 - significance),
            "t_test": {
                model: [asdict(t) for t in self.t_test(model, baseline, metric, significance)]
                for model in records
            },
            "win_tie_loss": records,
            "ranking": asdict(self.ranking(metric)),
            "failures": [asdict(failure) for failure in self.failures],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return (
            f"<Comparison of {list(self.models)} on {list(self.datasets)}, "
            f"{self.runs} x {self.folds} folds>"
        )

    def _complete_means(self, metric: str) -> Floats:
        """Return means as [data set, model]. A model with no score at all spoils no data set."""
        means = np.array(list(self.mean(metric).values())).T
        is_known = ~np.isnan(means)
        return np.asarray(means[is_known[:, is_known.any(axis=0)].all(axis=1)])

    def _per_fold(self, metric: str, model: str) -> Floats:
        if model not in self.models:
            raise unknown_name("model", model, self.models)
        return self.scores(metric)[:, self.models.index(model)]

    def _estimates(self, metric: str, model: str) -> list[Estimate]:
        return list(map(Design.estimate, self.designs, self._per_fold(metric, model)))

    def _tested_rows(self, dataset: str, model: str) -> TestedRows:
        design = self.designs[self.datasets.index(dataset)]
        return self.results[dataset, model].tested_rows(self.runs, design.n_groups)


def _tabulated(table: Comparison, name: str, *, by_run: bool) -> Floats:
    """Return a metric's figures as [data set, model, fold], NaN where there are none."""
    metric = find_metric(name, has_order=any(table.has_order))
    scores = np.full((len(table.datasets), len(table.models), table.runs * table.folds), np.nan)
    for (dataset, model), result in table.results.items():
        row = table.datasets.index(dataset)
        if table.has_order[row] or not metric.uses_order:
            scores[row, table.models.index(model)] = (
                result.pooled(name, metric, table.designs[row], table.runs)
                if by_run
                else result.of(name, metric)
            )
    scores.flags.writeable = False
    return scores


def check_level(name: str, level: float) -> None:
    """Refuse a significance or confidence level that is no probability."""
    if not 0 < level < 1:
        raise UsageError(f"The {name} level must lie between 0 and 1, not {level}.")


_WEKA_NAMES = {
    "accuracy": "Percent_correct",
    "kappa": "Kappa_statistic",
    "probability_mae": "Mean_absolute_error",
    "probability_rmse": "Root_mean_squared_error",
}


def per_fold(table: Comparison, metric: str = "accuracy") -> Dataset:
    """Return a row for each data set, model, run and fold, which Weka's tester can load as ARFF.

    After Weka's keys, sizes and measures come the rank `mae`, and `metric` if it is yet another.
    """
    shape = len(table.datasets), len(table.models), table.runs, table.folds
    dataset, model, run, fold = np.indices(shape).reshape(4, -1)
    sizes = np.array([each.sizes for each in table.designs])[dataset, run * table.folds + fold]
    numbers = {
        "Number_of_training_instances": sizes[:, 0],
        "Number_of_testing_instances": sizes[:, 1],
    }
    for name in dict.fromkeys([*_WEKA_NAMES, *(["mae"] if any(table.has_order) else []), metric]):
        scale = 100 if name == "accuracy" else 1
        # Under Weka's names go Weka's figures, which score each fold on its own.
        is_wekas = name in _WEKA_NAMES
        scores = _tabulated(table, name, by_run=False) if is_wekas else table.scores(name)
        numbers[_WEKA_NAMES.get(name, name)] = scale * scores.ravel()
    attributes = [
        Attribute("Key_Dataset", "nominal", list(table.datasets)),
        Attribute("Key_Run", "nominal", [str(table.seed + each) for each in range(table.runs)]),
        Attribute("Key_Fold", "nominal", [str(1 + each) for each in range(table.folds)]),
        Attribute("Key_Scheme", "nominal", list(table.models)),
        *map(Attribute, numbers),
    ]
    values = np.column_stack([dataset, run, fold, model, *numbers.values()])
    return Dataset("ordframe-experiment", attributes, values, np.ones(len(values)))
