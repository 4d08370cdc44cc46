"""The interface that every learner and wrapper implements."""

from abc import ABC, abstractmethod
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from ordframe.arrays import Batch, Floats, Ints, Schema
from ordframe.errors import DataError, UsageError
from ordframe.inputs.classes import Classes, detects
from ordframe.inputs.features import learn_features, read_features
from ordframe.inputs.training import Training, read_target


class BaseLearner(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn classifier whose public methods validate and whose private ones compute.

    Write `_fit` and `_predict_proba`. The other private methods loop over those two; override
    them only to share work between fits.

    After `fit`, `classes_` holds the sorted labels, which the columns of `predict_proba` follow.
    `order_` holds them from lowest to highest, or is None if they have no order. `features_` and
    `target_` are the attributes that it was trained on; the private methods follow
    `target_.labels`.
    """

    uses_order: ClassVar[bool] = False
    """Whether the results depend on the order of the classes."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from an array, a DataFrame or a `Dataset`, which brings its own `y` and weights."""
        self._check_all_params()
        self.__dict__.pop("classes_", None)  # A fit that fails must not leave half a model.
        features, values = learn_features(self, X)
        classes, weights = read_target(X, len(values), y, sample_weight)
        training = Training(features, values, self._order_classes(classes), weights)
        if detects(self._requested_order()):
            training = training.in_detected_order()
        self._fit(*training.arrays())
        classes = training.classes
        self.features_, self.target_ = features, training.target
        self.order_ = classes.labels if classes.has_order else None
        self.class_codes_ = np.argsort(classes.labels)
        self.classes_ = classes.labels[self.class_codes_]
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Return each row's probabilities, with a column for each of `classes_`."""
        return self._checked_proba(X)[:, self.class_codes_]

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's class label."""
        predicted = self._decide(self._checked_proba(X))
        return self.classes_[np.argsort(self.class_codes_)[predicted]]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy on the labelled rows."""
        predicted = self._decide(self._checked_proba(X))
        classes, weights = read_target(X, len(predicted), y, sample_weight)
        places = classes.places_among(self.target_.labels)
        if (places < 0).any() and self.classes_.dtype == object != classes.labels.dtype:
            raise DataError("y holds numbers, but the classes are text. Give labels, not codes.")
        return float(np.average(predicted == places[classes.codes], weights=weights))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters, with those of a `learner` that is given as a spec."""
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(params.get("learner"), str):
            with suppress(UsageError):  # By scikit-learn's rules, `fit` reports a bad spec.
                inner = _as_learner(params["learner"]).get_params()
                params |= {f"learner__{name}": value for name, value in inner.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters. One such as `learner__max_depth` turns a spec into its estimator."""
        learner = params.get("learner", getattr(self, "learner", None))
        if isinstance(learner, str) and any(name.startswith("learner__") for name in params):
            params["learner"] = _as_learner(learner)
        super().set_params(**params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @abstractmethod
    def _fit(self, X: Floats, y: Ints, weights: Floats, schema: Schema) -> None:
        """Learn from at least one row, and keep the result in attributes that end in `_`.

        `X` holds nominal values as codes and missing values as NaN. `y` lies in
        `range(schema.n_classes)`, and classes may be absent. Weights are above 0.
        """

    @abstractmethod
    def _predict_proba(self, X: Floats) -> Floats:
        """Return an array with a row of `schema.n_classes` probabilities for each row of `X`."""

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

    def _layers(self) -> list["BaseLearner"]:
        """Return this model and, if it is a wrapper, those inside it."""
        if not hasattr(self, "learner"):
            return [self]
        return [self, *_as_learner(self.learner)._layers()]

    def _needs_order(self) -> bool:
        """Whether this model, or one inside it, depends on the order of the classes."""
        return any(layer.uses_order for layer in self._layers())

    def _check_all_params(self) -> None:
        for layer in self._layers():
            layer._check_params()

    def _requested_order(self) -> Any:
        """Return the outermost `order` parameter that is set, since inner models get only codes."""
        orders = (getattr(layer, "order", None) for layer in self._layers() if layer.uses_order)
        return next((order for order in orders if order is not None), None)

    def _order_classes(self, classes: Classes) -> Classes:
        """Apply a listed order, and refuse classes without one if this model needs it."""
        order = self._requested_order()
        if order is not None and not detects(order):
            return classes.in_order(order)
        classes.refuse_fractions()
        classes.refuse_too_many()
        if order is None and self._needs_order():
            classes.refuse_unordered()
        return classes

    def _checked_proba(self, X: Any) -> Floats:
        """Return `_predict_proba` of a user's rows. A NaN would pass for the first class."""
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        rows = read_features(self, X)
        shape = len(rows), len(self.classes_)
        return checked_probabilities(self, self._predict_proba(rows), shape)


def checked_probabilities(model: BaseLearner, answer: Any, shape: tuple[int, int]) -> Floats:
    """Return a model's answer as an array, unless it has the wrong shape or is not finite."""
    probabilities = np.asarray(answer, dtype=np.float64)
    if probabilities.shape != shape or not np.isfinite(probabilities.sum()):
        from ordframe.specs import describe

        raise UsageError(
            f"{describe(model)} did not give a finite probability for each row and class. "
            "Check its learner with `ordframe verify`."
        )
    return probabilities


def _as_learner(spec: Any) -> BaseLearner:
    from ordframe.specs import as_learner  # That module builds on this one.

    return as_learner(spec)
