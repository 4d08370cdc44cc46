"""Cross-validate the candidates on one set of rows, under one order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import isnan

from ordframe.analysis import benefit, effort
from ordframe.analysis.candidates import Candidates
from ordframe.analysis.ordering import Ordering
from ordframe.analysis.result import OrderTest, Settings, Standing
from ordframe.data import Dataset
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.experiment import compare
from ordframe.evaluation.task import Task

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Contest:
    """The part of an analysis that fits models."""

    data: Dataset
    candidates: Candidates
    ordering: Ordering
    settings: Settings

    @cached_property
    def classes(self) -> list[str]:
        """The classes in the order of the results."""
        labels = self.data.classes
        return [labels[code] for code in Task.of(self.data, [], self.ordering.for_models).ranked]

    @property
    def test_runs(self) -> int:
        """The tested models are quick, so they can afford more runs than the ranking."""
        return max(self.settings.runs, effort.affordable_test_runs(self.data))

    def compare_all(self, progress: Progress | None) -> Comparison:
        return self._compare(self.candidates.models, self.settings.runs, progress)

    def ranking(self, table: Comparison) -> list[Standing]:
        """Return the models that did not fail, best first. In a tie the simpler one leads."""
        metric, is_ordered = self.settings.metric, self.ordering.source is not None
        scores, intervals = table.mean(metric), table.interval(metric)
        accuracies, errors = table.mean("accuracy"), table.mean("mae")
        standings = [
            Standing(
                model=name,
                uses_order=is_ordered and model._needs_order(),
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
        learners = self.candidates.learners
        if self.test_runs > table.runs:
            names = [name for learner in learners for name in benefit.forms(learner)]
            table = self._compare(names, self.test_runs, progress)
        metrics = [self.settings.metric, "accuracy", *(["mae"] if self.ordering.has_ranks else [])]
        return benefit.order_tests(table, learners, metrics)

    def _compare(self, names: Iterable[str], runs: int, progress: Progress | None) -> Comparison:
        return compare(
            {name: self.candidates.models[name] for name in names},
            [self.data],
            runs,
            self.settings.folds,
            self.settings.seed,
            order=self.ordering.for_models,
            metrics=[self.settings.metric],
            progress=progress,
        )
