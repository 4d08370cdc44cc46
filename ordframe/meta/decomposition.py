"""The base of the models that split the classes into two-class problems."""

from abc import abstractmethod
from typing import Any

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.batch import Batch
from ordframe.learner import BaseLearner
from ordframe.schema import Schema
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
