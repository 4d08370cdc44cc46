"""The ordinal cascade. It uses nothing but the interface that any plugin has."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.learner import has_chosen_decision
from ordframe.ordinal import OrdinalLearner
from ordframe.specs import as_learner


class Cascade(OrdinalLearner):
    """Fits a model for each two neighbouring classes. A row stops at the first that claims it.

    Parameters
    ----------
    learner : A spec such as "naive-bayes", or any classifier with `predict_proba`.
    order, decision : As for `FrankHallClassifier`.
    """

    def __init__(
        self, learner: Any = "naive-bayes", *, order: Any = None, decision: Any = "mode"
    ) -> None:
        self.learner = learner
        self.order = order
        self.decision = decision

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        learner, two_classes = as_learner(self.learner), replace(schema, n_classes=2)
        self.n_classes_, self.present_, self.steps_ = schema.n_classes, np.unique(y), []
        for lower, higher in pairwise(self.present_):
            rows = (y == lower) | (y == higher)
            is_higher = (y[rows] == higher).astype(np.int64)
            self.steps_.append(learner._fitted(X[rows], is_higher, weights[rows], two_classes))

    def _predict_proba(self, X: Floats) -> Floats:
        probabilities, unclaimed = np.zeros((len(X), self.n_classes_)), np.ones(len(X))
        for lower, step in zip(self.present_, self.steps_, strict=False):
            claimed, passed_on = step._predict_proba(X).T
            probabilities[:, lower], unclaimed = unclaimed * claimed, unclaimed * passed_on
        probabilities[:, self.present_[-1]] = unclaimed
        return probabilities

    def _decide(self, probabilities: Floats) -> Ints:
        if has_chosen_decision(self):
            return super()._decide(probabilities)
        passed_on = probabilities[:, ::-1].cumsum(axis=1)[:, ::-1] - probabilities
        return np.asarray((probabilities >= passed_on - 1e-12).argmax(axis=1))
