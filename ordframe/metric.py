"""The interface that every metric implements, and the predictions that it scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, owners_of, usable


@dataclass(frozen=True, eq=False)
class Predictions:
    """Rows, and what a model made of them. A metric gets only those that are `scored`.

    Classes are ranks from 0. Any of them may be absent from `actual` and from `predicted`.
    """

    actual: Ints
    """-1 for an unlabelled row."""
    predicted: Ints
    probabilities: Floats
    """A column for each class, in rank order."""
    weights: Floats
    in_range: Bools | None = field(default=None, kw_only=True)
    """If the model gives ranges, whether each row's range has each class."""

    @staticmethod
    def joined(parts: Sequence["Predictions"]) -> "Predictions":
        """Put rows one after another."""
        arrays = ((each.actual, each.predicted, each.probabilities, each.weights) for each in parts)
        ranges = [each.in_range for each in parts if each.in_range is not None]
        in_range = np.concatenate(ranges) if ranges else None
        return Predictions(*map(np.concatenate, zip(*arrays, strict=True)), in_range=in_range)

    def __len__(self) -> int:
        return len(self.actual)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Predictions":
        return Predictions(
            self.actual[rows],
            self.predicted[rows],
            self.probabilities[rows],
            self.weights[rows],
            in_range=None if self.in_range is None else self.in_range[rows],
        )

    @cached_property
    def is_scored(self) -> Bools:
        """Which rows have a class and a weight above 0."""
        return usable(self.actual, self.weights)

    @property
    def scored(self) -> "Predictions":
        """The rows that have a class and a weight above 0."""
        return self if self.is_scored.all() else self[self.is_scored]

    @property
    def n_classes(self) -> int:
        return int(self.probabilities.shape[1])

    @property
    def confusion(self) -> Floats:
        """The summed weights, with a row for each actual class and a column for each predicted."""
        scored = self.scored
        return np.asarray(scored.confusions(np.array([0, len(scored)]))[0])

    def weight_norms(self, starts: Ints) -> Floats:
        """Return, for each fold of scored rows and each class, the norm of the rows' weights."""
        norms = np.zeros((len(starts) - 1) * self.n_classes)
        np.hypot.at(norms, owners_of(starts) * self.n_classes + self.actual, self.weights)
        return norms.reshape(-1, self.n_classes)

    def confusions(self, starts: Ints) -> Floats:
        """Return a confusion matrix for each fold of scored rows, `starts[f]:starts[f + 1]`."""
        n_folds, size = len(starts) - 1, self.n_classes
        cells = (owners_of(starts) * size + self.actual) * size + self.predicted
        totals = np.bincount(cells, self.weights, n_folds * size * size)
        return totals.astype(np.float64, copy=False).reshape(n_folds, size, size)


class Metric(ABC):
    """A figure of merit for predictions. Write `score`, and say which direction is better."""

    higher_is_better: ClassVar[bool] = True
    uses_order: ClassVar[bool] = False
    """Whether the score means anything only when the classes are ordered."""
    uses_probabilities: ClassVar[bool] = True
    """False lets a scorer work with classifiers that have no `predict_proba`."""
    is_row_mean: ClassVar[bool] = False
    """Whether the score is a mean over rows. If not, experiments score each run as a whole."""
    limits: tuple[float, float] = (-np.inf, np.inf)
    """No score lies beyond these, and so no confidence interval does."""
    decision: ClassVar[str] = "mode"
    """The `decision` that models use when they are ranked by this metric."""

    @abstractmethod
    def score(self, predictions: Predictions) -> float:
        """Return the score of at least one row."""

    def score_folds(self, predictions: Predictions, starts: Ints) -> Floats:
        """Return the score of each fold, NaN for one without rows. Override it only for speed."""
        folds = [predictions[start:stop] for start, stop in pairwise(starts)]
        return np.array([self.score(fold) if len(fold) else np.nan for fold in folds], dtype=float)


class ConfusionMetric(Metric):
    """A metric that the confusion matrix decides, so that experiments can add it afterwards."""

    uses_probabilities = False

    @abstractmethod
    def from_confusions(self, confusions: Floats) -> Floats:
        """Return a score for each matrix in a stack: [fold, actual, predicted]. Each has rows."""

    def score(self, predictions: Predictions) -> float:
        return float(self.from_confusions(predictions.confusion[np.newaxis])[0])


class RowMetric(Metric):
    """A metric that is the weighted mean of one figure for each row."""

    is_row_mean = True
    power: ClassVar[int] = 1
    """The score to this power is the mean: 2 for a root mean square."""

    @abstractmethod
    def per_row(self, predictions: Predictions) -> Floats:
        """Return each row's figure."""

    def score(self, predictions: Predictions) -> float:
        return float(self.score_folds(predictions, np.array([0, len(predictions)]))[0])

    def score_folds(self, predictions: Predictions, starts: Ints) -> Floats:
        fold, n_folds, weights = owners_of(starts), len(starts) - 1, predictions.weights
        totals = np.bincount(fold, weights * self.per_row(predictions), n_folds)
        with np.errstate(invalid="ignore"):
            return np.asarray((totals / np.bincount(fold, weights, n_folds)) ** (1 / self.power))


def range_ends(in_range: Bools) -> tuple[Ints, Ints]:
    """Return the lowest and the highest class in each row's range."""
    return in_range.argmax(axis=1), in_range.shape[1] - 1 - in_range[:, ::-1].argmax(axis=1)
