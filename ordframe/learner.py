"""The interface that every learner and wrapper implements, and the way to fit and ask one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import copy
from dataclasses import replace
from itertools import repeat
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from ordframe import registry
from ordframe.arrays import Batch, Bools, Floats, Ints, Schema, finite_ranges
from ordframe.data import Attribute
from ordframe.data.attribute import named_apart
from ordframe.data.classes import Classes, detects, listed_in
from ordframe.data.decisions import MODE, Decision, is_mode
from ordframe.data.estimator_input import (
    as_estimator_input,
    as_fit_arguments,
    rows_to_predict,
    training_rows,
)
from ordframe.data.labels import places_in
from ordframe.data.observations import Observations, read_classes
from ordframe.detection.codes import order_of_codes
from ordframe.detection.pipeline import detected_order
from ordframe.errors import DataError, UsageError
from ordframe.metric import Predictions
from ordframe.runtime.threads import library_threads

_BATCHED_METHODS = ("_fit_splits", "_predict_batch", "_predict_batch_splits")
_SET_BY_FIT = (
    *("classes_", "class_codes_", "order_", "features_", "target_", "class_shares_"),
    *("feature_ranges_", "n_features_in_", "feature_names_in_"),
)


class BaseLearner(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn classifier whose public methods validate and whose private ones compute.

    Write `_fit` and `_predict_proba`. The other private methods are optional.

    After `fit`, `classes_` holds the sorted labels, which the columns of `predict_proba` follow.
    `order_` holds them from lowest to highest, or is None if they have no order. `features_` and
    `target_` are the attributes that it was trained on; the private methods follow
    `target_.labels`, and so does `class_shares_`, each label's share of the training weight.
    """

    uses_order: ClassVar[bool] = False
    """Whether the results depend on the order of the classes."""
    keeps_rows: ClassVar[bool] = False
    """Whether a fitted model holds its training rows, as a neighbour model must."""
    releases_gil: ClassVar[bool] = False
    """Whether a fit is mostly compiled code that lets other threads run, and so other folds."""
    state_version: ClassVar[int] = 1
    """Raise it whenever `_get_state` changes what it returns."""

    decision: Any = MODE
    """How `predict` picks a class. A subclass offers the choice by taking this parameter."""
    class_shares_: dict[str, float] | None = None
    feature_ranges_: Floats | None = None
    """The lowest finite value of each feature in training, and the highest: two rows."""

    def __init_subclass__(cls, **options: Any) -> None:
        """Put back the plain loops where a subclass fits or predicts in a way of its own.

        A batched method mirrors the fit of the class that defines it, and of no other.
        """
        super().__init_subclass__(**options)

        def distance(method: str) -> int:
            return next(step for step, base in enumerate(cls.__mro__) if method in vars(base))

        for method in _BATCHED_METHODS:
            is_outdated = distance(method) > min(distance("_fit"), distance("_predict_proba"))
            if is_outdated and overrides(cls, method):
                setattr(cls, method, getattr(BaseLearner, method))

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn from an array, a DataFrame or a `Dataset`, which brings its own `y` and weights."""
        check_all_params(self)
        self.__dict__.pop("classes_", None)  # A fit that fails must not leave half a model.
        order = requested_order(self)
        rows = training_rows(self, X, y, sample_weight, listed_in(order))
        if needs_order(self):
            with library_threads():
                order = order_of_codes(rows, y, order)
        _learn(self, _ordered_for(self, rows, order))
        self.feature_ranges_ = finite_ranges(rows.usable().X)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Return each row's probabilities, with a column for each of `classes_`."""
        return _own_probabilities(self, coded_rows(self, X))[:, self.class_codes_]

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each row's class label."""
        probabilities, columns = np.asarray(self.predict_proba(X)), np.argsort(self.class_codes_)
        return labels_of(self, self._decide(probabilities[:, columns]))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy on the labelled rows."""
        predicted = _codes_of(self, self.predict(X))
        classes, weights = read_classes(X, y, sample_weight, len(predicted), self.target_.labels)
        places = places_in(classes.labels, self.target_.labels)
        if (places < 0).any() and self.classes_.dtype == object != classes.values.dtype:
            raise DataError("y holds numbers, but the classes are text. Give labels, not codes.")
        is_right = predicted == places[classes.codes]
        return float(np.average(is_right, weights=weights * (classes.codes >= 0)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters, with those of a `learner` that is given as a spec."""
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(params.get("learner"), str):
            with suppress(UsageError):  # By scikit-learn's rules, `fit` reports a bad spec.
                inner = registry.create_model(params["learner"]).get_params()
                params |= {f"learner__{name}": value for name, value in inner.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters. One such as `learner__max_depth` turns a spec into its estimator."""
        learner = params.get("learner", getattr(self, "learner", None))
        if isinstance(learner, str) and any(name.startswith("learner__") for name in params):
            params["learner"] = registry.create_model(learner)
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

    def _fit_rows(self, rows: Observations) -> None:
        """Learn as `_fit` does, from rows that also have the names of their columns and groups."""
        self._fit(rows.X, rows.y, rows.weights, rows.schema)

    @abstractmethod
    def _predict_proba(self, X: Floats) -> Floats:
        """Return an array with a row of `schema.n_classes` probabilities for each row of `X`."""

    def _check_params(self) -> None:
        """Raise `UsageError` for a bad parameter. It runs once, ahead of any number of fits."""

    def _decide(self, probabilities: Floats) -> Ints:
        """Return each row's class: as `decision` says, which a wrapper may leave to its learner."""
        if is_mode(self.decision) and (inner := _wrapped_by(self)):
            return decided_by(inner, probabilities, self.class_shares_)
        return Decision.of(self.decision).pick(probabilities, self.class_shares_)

    def _in_range(self, X: Floats, probabilities: Floats) -> Bools | None:
        """Return whether each row's range has each class, if the model gives ranges."""
        return None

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

    def _get_state(self) -> dict[str, Any]:
        """Return what a model file must keep of the fit: by default, what `_fit` has assigned."""
        return learned_in(self, cast(dict[str, Any], self.__getstate__()))

    def _set_state(self, state: dict[str, Any], version: int) -> None:
        """Restore a fit from what `_get_state` returned when `state_version` was `version`."""
        if version != self.state_version:
            raise DataError(
                f"{type(self).__name__} can no longer read version {version} of its state. "
                "Train the model again."
            )
        self.__setstate__(vars(self) | state)


def layers(model: BaseLearner) -> list[BaseLearner]:
    """Return a model and those of ordframe's that are inside it, the outermost first."""
    if inner := _wrapped_by(model):
        return [model, *layers(inner)]
    parts = model.adapted.get_params().values() if hasattr(model, "adapted") else ()
    return [model, *(part for part in parts if isinstance(part, BaseLearner))]


def check_all_params(model: BaseLearner) -> None:
    for layer in layers(model):
        Decision.of(layer.decision)
        listed_in(getattr(layer, "order", None) if uses_order(layer) else None)
        layer._check_params()


def uses_order(layer: BaseLearner) -> bool:
    """Return whether a model itself depends on the order, in learning or in deciding."""
    return layer.uses_order or Decision.of(layer.decision).uses_order


def needs_order(model: BaseLearner) -> bool:
    """Return whether a model, or one inside it, depends on the order of the classes."""
    return any(map(uses_order, layers(model)))


def requested_order(model: BaseLearner) -> Any:
    """Return the outermost `order` parameter that is set, since inner models get only codes."""
    orders = (getattr(layer, "order", None) for layer in layers(model) if uses_order(layer))
    return next((order for order in orders if order is not None), None)


def requested_decision(model: BaseLearner) -> Any:
    """Return the outermost `decision` parameter that is set, or else the default."""
    return next((layer.decision for layer in layers(model) if not is_mode(layer.decision)), MODE)


def has_chosen_decision(model: BaseLearner) -> bool:
    """Return whether a model, or one inside it, was given a `decision` other than the default."""
    return not is_mode(requested_decision(model))


def check_decision(model: BaseLearner, classes: Classes) -> None:
    """Refuse a decision that does not suit these classes, or the way in which they get an order."""
    decision = Decision.of(requested_decision(model))
    if decision.uses_direction and detects(requested_order(model)):
        raise UsageError(
            "This decision depends on which end of the order is the high one, and a detected "
            "order may run either way. List the classes, lowest first, with --order."
        )
    if decision.costs is not None:
        decision.costs.among(classes.labels)


def overrides(cls: type[BaseLearner], *methods: str) -> bool:
    """Return whether a class has its own version of any of these methods."""
    return any(getattr(cls, name) is not getattr(BaseLearner, name) for name in methods)


def learned_in(model: BaseLearner, attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Return a model's attributes, less its parameters and those that every `fit` sets."""
    others = {*model._get_param_names(), *_SET_BY_FIT}
    return {name: value for name, value in attributes.items() if name not in others}


def ordered_for(model: BaseLearner, rows: Observations) -> Observations:
    """Return rows with their classes in the order that a model lists, detects or needs."""
    return _ordered_for(model, rows, requested_order(model))


def fitted_to(model: BaseLearner, rows: Observations) -> BaseLearner:
    """Return a copy of a model, fitted to rows that are checked already."""
    fitted = copy(model)
    if overrides(type(model), "fit"):
        fitted.fit(*as_fit_arguments(rows))
    else:
        _learn(fitted, ordered_for(model, rows))
    return fitted


def fitted_inside(learner: BaseLearner, rows: Observations) -> BaseLearner:
    """Return a fitted copy of a wrapper's learner, from rows whose classes are in order already."""
    fitted = copy(learner)
    fitted._fit_rows(rows)
    return fitted


def shares_of(labels: Sequence[str], y: Ints, weights: Floats) -> dict[str, float]:
    """Return each class's share of the weight."""
    shares = np.bincount(y, weights / weights.max(), len(labels))
    return dict(zip(labels, (shares / shares.sum()).tolist(), strict=True))


def record_columns(model: BaseLearner, features: Sequence[Attribute], classes: Classes) -> None:
    """Set the attributes that say what a model was trained on, which makes it count as fitted."""
    target = named_apart(classes.attribute, features)  # New rows are matched by name.
    model.features_, model.target_ = list(features), target
    model.order_ = classes.values if classes.has_order else None
    model.class_codes_ = np.argsort(classes.values)
    model.classes_ = classes.values[model.class_codes_]


def coded_rows(model: BaseLearner, X: Any) -> Floats:
    """Return the argument of `predict` as the private methods take it."""
    if not model.__sklearn_is_fitted__():
        raise NotFittedError(f"This {type(model).__name__} is not fitted yet. Call fit first.")
    return rows_to_predict(model, X)


def labels_of(model: BaseLearner, codes: Ints) -> NDArray[Any]:
    """Return positions in `target_.labels` as the values of `classes_`."""
    labels: NDArray[Any] = model.classes_[np.argsort(model.class_codes_)[codes]]
    return labels


def probabilities_of(model: BaseLearner, X: Floats) -> Floats:
    """Return a fitted model's probabilities for coded rows, with classes as in `target_.labels`."""
    if not overrides(type(model), "predict_proba"):
        return _own_probabilities(model, X)
    answer = _checked(model, model.predict_proba(_as_given(model, X)), len(X), len(model.classes_))
    return answer[:, np.argsort(model.class_codes_)]


def predictions_of(model: BaseLearner, X: Floats, actual: Ints, weights: Floats) -> Predictions:
    """Return what a fitted model makes of coded rows, with classes as in `target_.labels`."""
    probabilities = probabilities_of(model, X)
    if overrides(type(model), "predict"):
        predicted = _codes_of(model, model.predict(_as_given(model, X)))
    else:
        predicted = model._decide(probabilities)
    in_range = model._in_range(X, probabilities)
    return Predictions(actual, predicted, probabilities, weights, in_range=in_range)


def batch_predictions(
    model: BaseLearner, batch: Batch, labels: Sequence[str], actual: Ints, weights: Floats
) -> Predictions:
    """Return what a fresh fit for each of a batch's tasks makes of its queries."""
    probabilities = _checked(model, model._predict_batch(batch), len(actual), len(labels))
    if not has_chosen_decision(model):
        return Predictions(actual, model._decide(probabilities), probabilities, weights)
    cuts = batch.starts[1:-1]
    shares = map(shares_of, repeat(labels), np.split(batch.y, cuts), np.split(batch.weights, cuts))
    picks = map(
        decided_by, repeat(model), np.split(probabilities, batch.query_starts[1:-1]), shares
    )
    return Predictions(actual, np.concatenate(list(picks)), probabilities, weights)


def decided_by(
    model: BaseLearner, probabilities: Floats, class_shares: dict[str, float] | None
) -> Ints:
    """Return the classes that a model would pick, had it learned from classes with these shares."""
    informed = copy(model)
    informed.class_shares_ = class_shares
    return informed._decide(probabilities)


def _own_probabilities(model: BaseLearner, X: Floats) -> Floats:
    with _within_budget(model, X):
        return _checked(model, model._predict_proba(X), len(X), len(model.classes_))


def _as_given(model: BaseLearner, X: Floats) -> Any:
    return as_estimator_input(model.features_, X, hasattr(model, "feature_names_in_"))


def _wrapped_by(model: BaseLearner) -> BaseLearner | None:
    inner: Any = getattr(model, "learner", None)
    if not (inner is None or isinstance(inner, BaseLearner)):
        inner = registry.create_model(inner)
    return cast(BaseLearner | None, inner)


def _ordered_for(model: BaseLearner, rows: Observations, order: Any) -> Observations:
    if order is not None:
        rows = rows.in_order(detected_order(rows) if detects(order) else order)
    elif needs_order(model):
        rows.classes.require_order()
    check_decision(model, rows.classes)
    return rows


def _learn(model: BaseLearner, rows: Observations) -> None:
    rows = rows.usable()
    with _within_budget(model, rows.X):
        model._fit_rows(rows)
    model.class_shares_ = shares_of(rows.classes.labels, rows.y, rows.weights)
    record_columns(model, rows.features, rows.classes)


def _within_budget(model: BaseLearner, X: Floats) -> AbstractContextManager[None]:
    """Limit the libraries' threads. A batched learner brings its own, so they get only one."""
    if not overrides(type(layers(model)[-1]), "_predict_batch"):
        return library_threads(X.size)
    # Setting a limit takes about as long as a compiled learner takes to answer for one row.
    return library_threads() if len(X) > 1 else nullcontext()


def _checked(model: BaseLearner, answer: Any, n_rows: int, n_classes: int) -> Floats:
    """Return a model's answer as an array. Unchecked, a NaN would pass for the first class."""
    probabilities = np.asarray(answer, dtype=np.float64)
    if probabilities.shape != (n_rows, n_classes) or not np.isfinite(probabilities.sum()):
        innermost = type(layers(model)[-1])
        raise UsageError(
            f"{registry.learners.name_of(innermost) or innermost.__name__} did not give a finite "
            "probability for each row and class. Check it with `ordframe verify`."
        )
    return probabilities


def _codes_of(model: BaseLearner, predicted: Any) -> Ints:
    """Return predicted labels as positions in `target_.labels`."""
    found = Classes.of(predicted, model.target_.labels)
    codes = np.append(places_in(found.labels, model.target_.labels), -1)[found.codes]
    if (codes < 0).any():
        raise UsageError(f"{type(model).__name__}.predict gave a label that is not in classes_.")
    return codes
