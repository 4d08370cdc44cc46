"""A learner that heeds what each mistake costs, as Weka's CostSensitiveClassifier does."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema, rank_distances
from ordframe.data.classes import detects
from ordframe.data.costs import Costs
from ordframe.data.decisions import Decision
from ordframe.data.observations import Observations
from ordframe.errors import UsageError
from ordframe.learner import fitted_inside, requested_order
from ordframe.ordinal import OrdinalLearner
from ordframe.parameters import check_choice
from ordframe.specs import as_learner


class CostSensitiveClassifier(OrdinalLearner):
    """Weights each class by what its mistakes cost, or else picks the cheapest class.

    Parameters
    ----------
    learner : A spec such as "reptree", or any classifier with `predict_proba`.
    costs : A row for each actual class and a column for each predicted one, both from lowest to
        highest. None makes a mistake cost its distance in ranks.
    method : "reweight" trains on rows that weigh as much as their class's mistakes cost in all.
        "least-cost" gives probability 1 to the class with the least expected cost.
    order, decision : As for `FrankHallClassifier`.
    """

    def __init__(
        self,
        learner: Any = "reptree",
        *,
        costs: Any = None,
        method: str = "reweight",
        order: Any = None,
        decision: Any = "mode",
    ) -> None:
        self.learner = learner
        self.costs = costs
        self.method = method
        self.order = order
        self.decision = decision

    def _check_params(self) -> None:
        check_choice("method", self.method, ("reweight", "least-cost"))
        if self.costs is None:
            return
        costs = Costs.of(self.costs)
        if costs.labels is not None:
            raise UsageError("cost-sensitive takes costs without names. List the classes in order.")
        if self.method == "reweight" and not (
            _regrets(costs.matrix).min() >= 0 < _regrets(costs.matrix).max()
        ):
            raise UsageError(
                "To reweight rows, no cost may be below the diagonal's in its column, and some "
                "must be above. Use method=least-cost, which is Weka's -M."
            )
        self._check_direction()

    def _check_direction(self) -> None:
        if self.costs is not None and detects(requested_order(self)):
            raise UsageError(
                "The costs run from the lowest class to the highest, and a detected order may run "
                "either way. List the classes, lowest first, with --order."
            )

    def _fit_rows(self, rows: Observations) -> None:
        self._check_direction()  # An evaluation may ask for detection after the first check.
        self.costs_ = self._matrix(rows.classes.labels)
        weighted = replace(rows, weights=self._weights(rows.y, rows.weights))
        self.estimator_ = fitted_inside(as_learner(self.learner), weighted.usable())

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        self.costs_ = self._matrix(list(map(str, range(schema.n_classes))))
        weights = self._weights(y, weights)
        kept = weights > 0
        self.estimator_ = as_learner(self.learner)._fitted(X[kept], y[kept], weights[kept], schema)

    def _predict_proba(self, X: Floats) -> Floats:
        probabilities = self.estimator_._predict_proba(X)
        if self.method == "reweight":
            return probabilities
        cheapest = Decision(costs=Costs(self.costs_)).pick(np.asarray(probabilities), None)
        return np.asarray(np.eye(len(self.costs_))[cheapest])

    def _matrix(self, labels: Sequence[str]) -> Floats:
        if self.costs is not None:
            return Costs.of(self.costs).among(labels)
        return rank_distances(len(labels)).astype(np.float64)

    def _weights(self, y: Ints, weights: Floats) -> Floats:
        """Return the training weights. Their total stays, so that leaf sizes keep their meaning."""
        stakes = _sums(_regrets(self.costs_))
        class_weights = np.bincount(y, weights, len(stakes)).astype(np.float64)
        at_stake = _sums(stakes * class_weights)
        if self.method != "reweight" or at_stake == 0:
            return weights
        return np.asarray(weights * (stakes * _sums(class_weights) / at_stake)[y])


def _regrets(costs: Floats) -> Floats:
    """Return how much more each prediction costs than it does when it is right."""
    return np.asarray(costs - costs.diagonal())


def _sums(values: Floats) -> Floats:
    """Add along the last axis from left to right, since a weight's last bit can decide a split."""
    return np.asarray(values.cumsum(axis=-1)[..., -1])
