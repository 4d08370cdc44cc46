"""Ask fitted models what happens to their held-out rows when one column is changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from ordframe.arrays import Floats, Ints, owners_of, starts_of
from ordframe.evaluation.folds import Fold
from ordframe.evaluation.metrics import ProbabilityRMSE, RankedProbabilityScore
from ordframe.evaluation.study import Entrant, Study, in_places
from ordframe.learner import BaseLearner, probabilities_of
from ordframe.metric import Predictions
from ordframe.runtime.threads import blocks

CONFIDENCE = 0.95
_CELLS_AT_ONCE = 4_000_000
# Each row also trains the models that the others test, so a chance pattern is counted twice.
_OVERLAP = 2


class Importance(NamedTuple):
    importance: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Some rows of a study, each with a model that was fitted without it."""

    study: Study
    models: Sequence[BaseLearner]
    rows: Ints
    owners: Ints
    """For each of `rows`, the position of its model."""

    @classmethod
    def of(cls, entrant: Entrant, study: Study, folds: Sequence[Fold]) -> Self:
        models = [entrant.fitted(study, training) for training, _ in folds]
        tests = [test for _, test in folds]
        return cls(study, models, np.concatenate(tests), owners_of(starts_of(tests)))

    def sample(self, most: int, rng: np.random.Generator) -> Self:
        """Return at most this many of the rows, drawn at random."""
        chosen = np.sort(rng.permutation(len(self.rows))[:most])
        return type(self)(self.study, self.models, self.rows[chosen], self.owners[chosen])

    @cached_property
    def weights(self) -> Floats:
        weights = self.study.rows.weights[self.rows]
        return np.asarray(weights / weights.max())

    @cached_property
    def predictions(self) -> Predictions:
        return self._judged(self.probabilities_with([], np.empty((1, len(self.rows), 0)))[0])

    def probabilities_with(self, columns: list[int], values: Floats) -> Floats:
        """Return probabilities as [trial, row, class], given values as [trial, row, column]."""
        X, reported = self.study.rows.X, self.study.reported
        found = np.empty((*values.shape[:2], len(reported)))
        for owner, model in enumerate(self.models):
            own = np.flatnonzero(self.owners == owner)
            places = reported.places_of(model.target_.labels)
            for some in blocks(len(own), _CELLS_AT_ONCE // (len(values) * X.shape[1]) + 1):
                changed = np.tile(X[self.rows[own[some]]], (len(values), 1, 1))
                changed[:, :, columns] = values[:, own[some]]
                answer = probabilities_of(model, changed.reshape(-1, X.shape[1]))
                answer = in_places(answer, places, len(reported))
                found[:, own[some]] = answer.reshape(len(values), -1, len(reported))
        return found

    def importance(self, column: int, donors: Ints) -> Importance:
        """Return by how much the error grows if the column's values come from other rows.

        `donors` has, for each trial, a row to take each value from. The unit is the error of
        guessing the class shares. The intervals of all columns hold together.
        """
        trials = self.probabilities_with([column], self.study.rows.X[donors, column, np.newaxis])
        errors = np.mean([self._errors(self._judged(each)) for each in trials], axis=0)
        growth = (errors - self._own_errors) / self._guessing_error
        mean = float(np.average(growth, weights=self.weights))
        totals = np.bincount(self._units, self.weights * (growth - mean)) / self.weights.sum()
        n_units, tail = len(totals), (1 - CONFIDENCE) / 2 / self.study.rows.X.shape[1]
        error = np.sqrt(_OVERLAP * totals @ totals * n_units / max(n_units - 1, 1))
        margin = float(error * stdtrit(n_units - 1, 1 - tail))
        return Importance(mean, mean - margin, mean + margin)

    @property
    def skill(self) -> float:
        """The share of the error of guessing that the models remove."""
        return 1 - float(np.average(self._own_errors, weights=self.weights)) / self._guessing_error

    @cached_property
    def _units(self) -> Ints:
        """Each row's group, or its own number: what is independent."""
        groups = self.study.rows.groups
        return np.unique(self.rows if groups is None else groups[self.rows], return_inverse=True)[1]

    @cached_property
    def _own_errors(self) -> Floats:
        return self._errors(self.predictions)

    @cached_property
    def _guessing_error(self) -> float:
        shares = np.tile(self.study.prior(self.rows), (len(self.rows), 1))
        return float(np.average(self._errors(self._judged(shares)), weights=self.weights))

    def _judged(self, probabilities: Floats) -> Predictions:
        actual = self.study.reported.codes[self.rows]
        return Predictions(actual, probabilities.argmax(axis=1), probabilities, self.weights)

    def _errors(self, predictions: Predictions) -> Floats:
        metric = RankedProbabilityScore() if self.study.reported.has_order else ProbabilityRMSE()
        return metric.per_row(predictions)
