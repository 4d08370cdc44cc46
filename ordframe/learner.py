"""The interface that every learner and wrapper implements."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from ordframe.arrays import Floats, Ints
from ordframe.batch import Batch
from ordframe.schema import Schema


class BaseLearner(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn classifier whose public methods validate and whose private ones compute.

    Write `_fit` and `_predict_proba`. The other private methods loop over those two; override
    them only to share work between fits.
    """

    uses_order: ClassVar[bool] = False
    """Whether the results depend on the order of the classes."""

    @abstractmethod
    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        """Learn from at least one row, and keep the result in attributes that end in `_`.

        `X` holds nominal values as codes and missing values as NaN. `y` lies in
        `range(schema.n_classes)`, and classes may be absent. Weights are above 0.
        """

    @abstractmethod
    def _predict_proba(self, X: Floats) -> Floats:
        """Return a row of `schema.n_classes` probabilities for each row of `X`."""

    def _check_params(self) -> None:
        """Raise `UsageError` for a bad parameter. It runs once, ahead of any number of fits."""

    def _decide(self, probabilities: Floats) -> Ints:
        """Return the class to predict for each row of probabilities."""
        return np.asarray(probabilities.argmax(axis=1), dtype=np.int64)

    def _fitted(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> Self:
        """Return a fitted copy, without the cost of validating and cloning."""
        fitted = copy(self)
        fitted._fit(X, y, weights, schema)
        return fitted

    def _fit_splits(
        self, X: Floats, y: Ints, weights: Floats, schema: Schema, splits: Ints
    ) -> list[Self]:
        """Return a fitted two-class copy for each split: a row that maps each class to 0 or 1."""
        binary = replace(schema, n_classes=2)
        return [self._fitted(X, split[y], weights, binary) for split in splits]

    def _predict_batch(self, batch: Batch) -> Floats:
        """Return the class probabilities of each query, from a fresh fit for each task."""
        return np.vstack(
            [
                self._fitted(X, y, weights, batch.schema)._predict_proba(queries)
                for X, y, weights, queries in batch
            ]
        )

    def _predict_batch_splits(self, batch: Batch, splits: Ints) -> Floats:
        """Return each query's probability of side 1, with a column for each split."""
        return np.column_stack(
            [self._predict_batch(batch.recoded(split, 2))[:, 1] for split in splits]
        )
