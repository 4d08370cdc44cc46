"""Cross-validate the candidates under one order, rank them, and test whether the order helps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any, Self

import numpy as np

from ordframe.analysis import effort
from ordframe.analysis.candidates import LOGISTIC_PAIR, Candidates
from ordframe.analysis.result import SIGNIFICANCE, OrderSource, OrderTest, Settings, Standing
from ordframe.arrays import Floats
from ordframe.data import Dataset
from ordframe.data.classes import DETECT, detects
from ordframe.detection import Detection
from ordframe.evaluation.aims import Aim
from ordframe.evaluation.comparison import Comparison, continued
from ordframe.evaluation.experiment import compare
from ordframe.evaluation.significance import TTest
from ordframe.evaluation.study import Study
from ordframe.learner import needs_order
from ordframe.specs import as_learner, describe


@dataclass(frozen=True)
class Ordering:
    """The order's part in an analysis."""

    source: OrderSource | None
    """None for two classes."""
    has_ranks: bool
    """Whether the order of the results is one that distances mean something in."""

    @classmethod
    def of(cls, data: Dataset, found: Detection | None, asked: Any) -> Self:
        """Follow the user's order, or else the declared one unless the data contradict it."""
        if found is None:
            return cls(None, has_ranks=False)
        if not data.has_order:
            return cls("detected", has_ranks=found.is_finding)
        if asked is not None and not detects(asked):
            return cls("declared", has_ranks=True)
        is_credible = not found.contradicts_declared
        return cls("declared" if is_credible and asked is None else "detected", is_credible)

    @property
    def for_models(self) -> str | None:
        """The `order` argument of `compare`. No model ever sees the order found on all rows."""
        return None if self.source == "declared" else DETECT


Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Contest:
    """The part of an analysis that fits models."""

    data: Dataset
    candidates: Candidates
    ordering: Ordering
    settings: Settings
    folds: Any
    """As `compare` takes them."""
    aim: Aim

    @cached_property
    def classes(self) -> list[str]:
        """The classes in the order of the results."""
        return Study.of(self.data, [], self.ordering.for_models).reported.labels

    @property
    def test_runs(self) -> int:
        """The tested models are quick, so they can afford more runs than the ranking."""
        if not isinstance(self.settings.folds, int):  # A second run would have the same folds.
            return 1
        return max(self.settings.runs, effort.affordable_test_runs(self.data))

    def compare_all(self, progress: Progress | None) -> Comparison:
        return self._compare(self.candidates.models, 0, self.settings.runs, progress)

    def ranking(self, table: Comparison) -> list[Standing]:
        """Return the models that did not fail, best first. In a tie the simpler one leads."""
        metric, is_ordered = self.settings.metric, self.ordering.source is not None
        scores, intervals = table.mean(metric), table.interval(metric)
        accuracies, errors = table.mean("accuracy"), table.mean("mae")
        standings = [
            Standing(
                model=name if (aimed := self.aim.spec_for(model)) is model else describe(aimed),
                name=name,
                uses_order=is_ordered and needs_order(as_learner(model)),
                score=scores[name][0],
                interval=intervals[name][0],
                accuracy=accuracies[name][0],
                mae=errors[name][0] if self.ordering.has_ranks else None,
            )
            for name, model in self.candidates.models.items()
            if not isnan(accuracies[name][0])
        ]
        sign = -1 if table.higher_is_better(metric) else 1
        # Equal means that were summed from different folds may differ in their last bits.
        return sorted(standings, key=lambda each: (isnan(each.score), round(sign * each.score, 12)))

    def order_tests(self, table: Comparison, progress: Progress | None) -> list[OrderTest]:
        """Test whether the order gives more right answers, or smaller errors."""
        if self.ordering.source is None:
            return []
        trials = [*map(forms, self.candidates.learners), LOGISTIC_PAIR]
        if self.test_runs > table.runs:
            names = [name for trial in trials for name in trial]
            table = continued(table, self._compare(names, table.runs, self.test_runs, progress))
        metrics = [self.settings.metric, "accuracy", *(["mae"] if self.ordering.has_ranks else [])]
        if self.aim.decision not in ("mode", "median"):  # The models no longer aim to be right.
            metrics = [self.settings.metric]
        return order_tests(table, trials, metrics)

    def _compare(
        self, names: Iterable[str], first_run: int, stop: int, progress: Progress | None
    ) -> Comparison:
        return compare(
            {name: self.candidates.models[name] for name in names},
            [self.data],
            stop - first_run,
            self.folds,
            self.settings.seed + first_run,
            order=self.ordering.for_models,
            metric=self.aim.metric,
            costs=self.aim.costs,
            stoppable=self.candidates.stoppable if effort.is_worth_stopping(self.data) else (),
            progress=progress,
        )


def forms(learner: str) -> tuple[str, str, str]:
    """Return the specs of a learner alone, under one-vs-all and under Frank-Hall."""
    return learner, f"one-vs-all:{learner}", f"frank-hall:{learner}"


def order_tests(
    table: Comparison, trials: Sequence[Sequence[str]], metrics: Sequence[str]
) -> list[OrderTest]:
    """In each trial, test the last model against all those before it, unless one of them failed.

    Beating the plain learner alone says nothing about the order: several stumps beat one stump
    on any classes. One-vs-all also fits a model for each class, and knows no order.
    """
    failed = {failure.model for failure in table.failures}
    tests = {
        (rivals[0], ordinal, metric): [table.t_test(ordinal, each, metric)[0] for each in rivals]
        for *rivals, ordinal in trials
        if failed.isdisjoint((*rivals, ordinal))
        for metric in metrics
    }
    p_values = holm(list(map(_joint_p_value, tests.values()))).tolist()
    return [
        OrderTest(
            *key,
            against_plain=plain,
            against_one_vs_all=others[0] if others else None,
            p_value=p,
            outcome=plain.outcome if plain.outcome and p <= SIGNIFICANCE else "tie",
        )
        for (key, (plain, *others)), p in zip(tests.items(), p_values, strict=True)
    ]


def holm(p_values: Sequence[float]) -> Floats:
    """Return p-values corrected for their number by Holm's step-down method. NaN counts as 1."""
    given = np.nan_to_num(p_values, nan=1)
    rising = np.argsort(given)
    corrected = np.empty(len(given))
    corrected[rising] = np.maximum.accumulate(given[rising] * np.arange(len(given), 0, -1))
    return np.minimum(corrected, 1)


def _joint_p_value(tests: Sequence[TTest]) -> float:
    """All differences must be real and point the same way, so the weakest evidence counts."""
    agree = all(each.difference * tests[0].difference > 0 for each in tests)
    return max(each.p_value for each in tests) if agree else 1.0
