"""One round of testing: on the training data, a test file, a split or folds."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.data import Dataset
from ordframe.errors import UsageError
from ordframe.evaluation.folds import shuffled
from ordframe.evaluation.result import Evaluation
from ordframe.evaluation.single import cross_validate, evaluate
from ordframe.learner import BaseLearner
from ordframe.metric import Predictions
from ordframe.specs import as_learner
from ordframe.weka.command import Holdout

FOLDS = "cross-validation"
SPLIT = "test split"
TEST = "test data"
TRAINING = "training data"


@dataclass(frozen=True, eq=False)
class Trial:
    """What a model made of the rows of `data`. The arrays list them in Weka's order, by fold."""

    name: str
    data: Dataset
    classes: list[str]
    folds: tuple[Ints, ...]
    actual: Ints
    predicted: Ints
    probabilities: Floats
    baseline: Floats | None
    """ZeroR's probabilities for each row, if the training data is at hand."""

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate(self.folds)

    @cached_property
    def scored(self) -> Predictions:
        """The rows that count in the statistics."""
        rows = self._counts
        return Predictions(
            self.actual[rows], self.predicted[rows], self.probabilities[rows], self._weights[rows]
        )

    @property
    def scored_baseline(self) -> Floats | None:
        return None if self.baseline is None else self.baseline[self._counts]

    @property
    def unlabelled(self) -> float:
        """The weight of the rows that have no class."""
        return float(self._weights[self.actual < 0].sum())

    @cached_property
    def _weights(self) -> Floats:
        return self.data.weights[self.rows]

    @cached_property
    def _counts(self) -> Bools:
        return (self.actual >= 0) & (self._weights > 0)


def held_out(model: BaseLearner, data: Dataset, holdout: Holdout) -> Trial:
    """Cross-validate, or else train on a percentage of the rows and test on the rest."""
    percentage, seed = holdout.percentage, holdout.seed
    if percentage is None:
        result = cross_validate(model, data, folds=holdout.folds, seed=seed)
        return _from_evaluation(FOLDS, data, result)
    rows = np.arange(len(data)) if holdout.preserve_order else shuffled(len(data), seed)
    size = math.floor(len(data) * percentage / 100 + 0.5)
    if size in (0, len(data)):
        purpose, remedy = ("testing", "Lower") if size else ("training", "Raise")
        raise UsageError(
            f"-split-percentage {percentage:g} leaves none of the {len(data)} rows for {purpose}. "
            f"{remedy} it."
        )
    test = data.take(rows[size:])
    return _from_evaluation(SPLIT, test, evaluate(model, data.take(rows[:size]), test))


def of_fitted(name: str, fitted: BaseLearner, data: Dataset, training: Dataset | None) -> Trial:
    """Test a model that is fitted already. Columns and labels are matched by name."""
    aligned = data.aligned_to(fitted.features_, fitted.target_)
    probabilities = fitted._predict_proba(aligned.X)
    zero_r = None if training is None else as_learner("zero-r").fit(training)
    return Trial(
        name=name,
        data=replace(data, remarks=aligned.remarks),
        classes=aligned.classes,
        folds=(np.arange(len(data)),),
        actual=aligned.y,
        predicted=fitted._decide(probabilities),
        probabilities=probabilities,
        baseline=None if zero_r is None else zero_r._predict_proba(aligned.X),
    )


def _from_evaluation(name: str, data: Dataset, result: Evaluation) -> Trial:
    rows = np.concatenate(result.folds)
    return Trial(
        name=name,
        data=data,
        classes=data.classes,
        folds=result.folds,
        actual=result.actual[rows],
        predicted=result.predicted[rows],
        probabilities=result.probabilities[rows],
        baseline=result.baseline[rows],
    )
