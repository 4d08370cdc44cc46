"""A `decision` for a learner that has no such parameter."""

from typing import Any

from ordframe.arrays import Batch, Floats, Ints, Schema
from ordframe.data.observations import Observations
from ordframe.learner import BaseLearner, fitted_inside
from ordframe.specs import as_learner


class DecidingClassifier(BaseLearner):
    """Keeps a learner's probabilities, and picks the class by another rule.

    Parameters
    ----------
    learner : A spec such as "reptree", or any classifier with `predict_proba`.
    order, decision : As for `FrankHallClassifier`.
    """

    def __init__(
        self, learner: Any = "reptree", *, order: Any = None, decision: Any = "mode"
    ) -> None:
        self.learner = learner
        self.order = order
        self.decision = decision

    def _fit_rows(self, rows: Observations) -> None:
        self.estimator_ = fitted_inside(as_learner(self.learner), rows)

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        self.estimator_ = as_learner(self.learner)._fitted(X, y, weights, schema)

    def _predict_proba(self, X: Floats) -> Floats:
        return self.estimator_._predict_proba(X)

    def _predict_batch(self, batch: Batch) -> Floats:
        return as_learner(self.learner)._predict_batch(batch)
