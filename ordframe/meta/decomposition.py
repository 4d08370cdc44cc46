"""The models that split the classes into two-class problems.

Frank and Hall's (2001) has a problem for each cut in the order, and one-vs-all one for each class.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ordframe.arrays import Batch, Bools, Floats, Ints, Schema
from ordframe.learner import BaseLearner
from ordframe.ordinal import OrdinalLearner
from ordframe.parameters import check_choice
from ordframe.specs import as_learner

_NO_SUPPORT = 1e-6


class Decomposition(BaseLearner):
    """Fits a copy of `learner` to each split of the classes, and keeps them in `estimators_`."""

    learner: Any

    @abstractmethod
    def _splits(self, n_classes: int) -> Ints:
        """Return a row for each two-class problem, which maps every class to 0 or 1."""

    @abstractmethod
    def _class_scores(self, positive: Floats) -> Floats:
        """Turn each split's probability of side 1 into a score for each class."""

    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        learner = as_learner(self.learner)
        if schema.n_classes <= 2:  # There is nothing to split, so the learner's own answer stands.
            self.estimators_ = [learner._fitted(X, y, weights, schema)]
        else:
            splits = self._splits(schema.n_classes)
            self.estimators_ = learner._fit_splits(X, y, weights, schema, splits)
        self.prior_ = schema.prior(y, weights)

    def _predict_proba(self, X: Floats) -> Floats:
        if len(self.prior_) <= 2:
            return self.estimators_[0]._predict_proba(X)
        positive = [np.asarray(model._predict_proba(X))[:, 1] for model in self.estimators_]
        scores = self._class_scores(np.column_stack(positive).astype(np.float64))
        scores[_lack_support(scores)] = self.prior_
        return _normalised(scores)

    def _predict_batch(self, batch: Batch) -> Floats:
        learner, n_classes = as_learner(self.learner), batch.schema.n_classes
        if n_classes <= 2:
            return learner._predict_batch(batch)
        scores = self._class_scores(learner._predict_batch_splits(batch, self._splits(n_classes)))
        unsupported = np.flatnonzero(_lack_support(scores))
        tasks = np.searchsorted(batch.query_starts, unsupported, side="right") - 1
        for task in set(tasks.tolist()):
            _, y, weights, _ = batch.task(task)
            scores[unsupported[tasks == task]] = batch.schema.prior(y, weights)
        return _normalised(scores)


def _lack_support(scores: Floats) -> Bools:
    return np.asarray(scores.sum(axis=1) <= _NO_SUPPORT)


def _normalised(scores: Floats) -> Floats:
    return np.asarray(scores / scores.sum(axis=1, keepdims=True))


def _differences(at_least: Floats) -> Floats:
    return np.maximum(at_least[:, :-1] - at_least[:, 1:], 0.0)


def _smoothed_differences(at_least: Floats) -> Floats:
    """Make the probabilities fall with the rank first: midway between their two envelopes."""
    lower = np.minimum.accumulate(at_least, axis=1)
    upper = np.maximum.accumulate(at_least[:, ::-1], axis=1)[:, ::-1]
    return _differences((lower + upper) / 2)


def _products(at_least: Floats) -> Floats:
    return at_least[:, :-1] * (1 - at_least[:, 1:])


# Each rule turns P(rank >= r), for r from 0 to the number of classes, into class scores.
RULES: dict[str, Callable[[Floats], Floats]] = {
    "smoothed": _smoothed_differences,
    "differences": _differences,
    "product": _products,
}


class FrankHallClassifier(OrdinalLearner, Decomposition):
    """Fits one model per cut in the class order, for the probability of being above it.

    Parameters
    ----------
    learner : A spec such as "reptree", or any classifier with `predict_proba`.
    order : The classes from lowest to highest, or "detect". Numbers, an ordered Categorical and
        a `Dataset` bring their own.
    rule : How the cuts combine: "smoothed" (Weka's), "differences" (Weka's -S) or "product"
        (Kotsiantis 2006).
    decision : How `predict` picks a class. "mode" is the likeliest, and "median" has the least
        expected rank error. "balanced" and "balanced-mode" are the median and the mode, had the
        classes been equally common. "within-one" is the likeliest to be at most one rank away.
        A number is a quantile, and a matrix holds costs.
    """

    def __init__(
        self,
        learner: Any = "reptree",
        *,
        order: Any = None,
        rule: str = "smoothed",
        decision: Any = "mode",
    ) -> None:
        self.learner = learner
        self.order = order
        self.rule = rule
        self.decision = decision

    def _check_params(self) -> None:
        super()._check_params()
        check_choice("rule", self.rule, RULES)

    def _splits(self, n_classes: int) -> Ints:
        return 1 - np.tri(n_classes - 1, n_classes, dtype=np.int64)

    def _class_scores(self, positive: Floats) -> Floats:
        at_least = np.ones((len(positive), positive.shape[1] + 2), order="F")
        at_least[:, 1:-1], at_least[:, -1] = positive, 0.0
        return RULES[self.rule](at_least)


class OneVsAllClassifier(Decomposition):
    """Fits one model per class, that class against the rest.

    Parameters
    ----------
    learner : A spec such as "reptree", or any classifier with `predict_proba`.
    decision : As for `FrankHallClassifier`.
    """

    def __init__(self, learner: Any = "reptree", *, decision: Any = "mode") -> None:
        self.learner = learner
        self.decision = decision

    def _splits(self, n_classes: int) -> Ints:
        return np.eye(n_classes, dtype=np.int64)

    def _class_scores(self, positive: Floats) -> Floats:
        return positive
