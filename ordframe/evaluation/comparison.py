"""The result of an experiment, with the statistics that compare its models."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.errors import UsageError, unknown_name
from ordframe.evaluation.fold_scores import Design, FoldScores
from ordframe.evaluation.intervals import TestedRows
from ordframe.evaluation.plugin import find_metric
from ordframe.evaluation.significance import Estimate, Ranking, TTest, ranking, t_test
from ordframe.metric import Metric
from ordframe.runtime.display import Displayable

_ROUNDING = 1e-14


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
    stopped: Mapping[tuple[str, str], int]
    """By data set and model, after how many folds a model was stopped. It then has no scores."""
    costs: tuple[Floats | None, ...]
    """For each data set, the matrix behind the metric `cost`."""
    notes: tuple[str, ...] = ()
    """Sentences for the user on what was set aside or decided."""
    _scores: dict[str, Floats] = field(default_factory=dict, init=False)

    def scores(self, metric: str = "accuracy") -> Floats:
        """Return the scores, indexed [data set, model, fold], the folds of run 1 coming first.

        A metric that is no mean over rows, such as kappa, is scored on each run as a whole. Its
        figures here are jackknife pseudo-values, whose mean over a run is that score.
        """
        if metric not in self._scores:
            self._scores[metric] = tabulated(self, metric, by_run=True)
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

        def widened(dataset: str, model: str, estimate: Estimate) -> tuple[float, float]:
            if np.isnan(estimate.mean):
                return np.nan, np.nan
            rows, found = self._tested_rows(dataset, model), self._metric(metric, dataset)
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
        tests = []
        estimates = map(Design.estimate, self.designs, differences)
        for dataset, estimate in zip(self.datasets, estimates, strict=True):
            found = self._metric(metric, dataset)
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

    def _metric(self, name: str, dataset: str) -> Metric:
        costs = self.costs[self.datasets.index(dataset)]
        return find_metric(name, has_order=any(self.has_order), costs=costs)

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


def tabulated(table: Comparison, name: str, *, by_run: bool) -> Floats:
    """Return a metric's figures as [data set, model, fold], NaN where there are none."""
    metrics = {dataset: table._metric(name, dataset) for dataset in table.datasets}
    scores = np.full((len(table.datasets), len(table.models), table.runs * table.folds), np.nan)
    for (dataset, model), result in table.results.items():
        row, metric = table.datasets.index(dataset), metrics[dataset]
        if table.has_order[row] or not metric.uses_order:
            scores[row, table.models.index(model)] = (
                result.pooled(name, metric, table.designs[row], table.runs)
                if by_run
                else result.of(name, metric)
            )
    scores.flags.writeable = False
    return scores


def continued(earlier: Comparison, later: Comparison) -> Comparison:
    """Return all the runs of some models, given their first runs and those with the next seeds."""
    results = {
        key: FoldScores.joined([earlier.results[key], scores])
        for key, scores in later.results.items()
        if key in earlier.results
    }
    designs = tuple(
        replace(first, sizes=np.concatenate([first.sizes, second.sizes]))
        for first, second in zip(earlier.designs, later.designs, strict=True)
    )
    return replace(
        later,
        runs=earlier.runs + later.runs,
        seed=earlier.seed,
        designs=designs,
        results=results,
        failures=(*earlier.failures, *later.failures),
    )


def check_level(name: str, level: float) -> None:
    """Refuse a significance or confidence level that is no probability."""
    if not 0 < level < 1:
        raise UsageError(f"The {name} level must lie between 0 and 1, not {level}.")
