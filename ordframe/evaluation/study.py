"""A data set made ready for evaluation, and the models that are tried on it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ordframe import specs
from ordframe.arrays import Batch, Floats, Ints
from ordframe.data import Attribute, Dataset, read
from ordframe.data.classes import Classes, detects, listed_in
from ordframe.data.observations import Observations
from ordframe.detection.pipeline import detected_order
from ordframe.errors import DataError, UsageError, excerpt, listing
from ordframe.evaluation.aims import Aim
from ordframe.learner import (
    BaseLearner,
    batch_predictions,
    check_decision,
    fitted_to,
    layers,
    ordered_for,
    overrides,
    predictions_of,
    requested_order,
)
from ordframe.metric import Predictions


@dataclass(frozen=True, eq=False)
class Study:
    """Rows for the models, and the one class order in which all their results are given."""

    rows: Observations
    """Their class codes never reveal an order that was detected on all rows."""
    reported: Classes
    """The same rows' classes, in the order of the results."""
    aim: Aim

    @classmethod
    def of(
        cls,
        data: Dataset,
        models: Sequence[BaseLearner],
        order: Any,
        metric: str | None = None,
        costs: Any = None,
    ) -> Self:
        """Check the data, and settle the order: the declared one, or else the first asked for."""
        asked = (each for each in (order, *map(requested_order, models)) if each is not None)
        order = next(asked, None)
        listed = listed_in(order)
        rows = _checked_rows(data, listed)
        if listed and (not rows.classes.has_order or (rows.classes.places_of(listed) < 0).any()):
            with suppress(UsageError):  # Only the model that asks for a bad order is to fail.
                rows = rows.in_order(listed)
        aim = Aim.of(metric, costs, rows.classes)
        if not detects(order):
            return cls(rows, rows.classes, aim)
        is_declared = rows.classes.has_order
        followed = "the declared one" if is_declared else "the one found on all rows"
        rows = rows.noting(f"Each fit detects its own order. The results follow {followed}.")
        reported = rows.classes if is_declared else rows.classes.in_order(detected_order(rows))
        return cls(rows, reported, aim)

    @property
    def costs(self) -> Floats | None:
        """The matrix of costs, in the order of the results."""
        return self.aim.costs.among(self.reported.labels) if self.aim.costs else None

    def model_for(self, spec: Any, order: Any) -> BaseLearner:
        """Return a new model as `build` does, which decides as suits the aim."""
        has_order = self.rows.classes.has_order or detects(order)
        return build(self.aim.spec_for(spec, has_order=has_order), order)

    def usable(self) -> Self:
        """Return the study of the rows that have a class and a weight above 0."""
        codes = self.reported.codes[self.rows.is_usable]
        return replace(self, rows=self.rows.usable(), reported=replace(self.reported, codes=codes))

    def prior(self, training: Ints) -> Floats:
        """Return ZeroR's probabilities from some rows, in the order of the results."""
        rows = training[self.rows.is_usable[training]]
        return self.rows.schema.prior(self.reported.codes[rows], self.rows.weights[rows])


@dataclass(frozen=True, eq=False)
class Entrant:
    """A model in a study. It works in its own class order, and reports in that of the study."""

    model: BaseLearner
    is_batched: bool
    """Whether it fits many folds in one call, which may then release the GIL."""
    ranks: Ints
    """For each class code of the study's rows, its code in the model's order."""
    places: Ints
    """For each class in the model's order, its place in the results."""

    @classmethod
    def of(cls, model: BaseLearner, study: Study) -> Self:
        """Refuse a model whose order does not suit the study's classes."""
        is_detecting = detects(requested_order(model))
        own = study.rows.classes if is_detecting else ordered_for(model, study.rows).classes
        check_decision(model, own)
        places = study.reported.places_of(own.labels)
        if (places < 0).any():
            raise UsageError(
                f"The order of {specs.describe(model)} adds classes that the other models lack. "
                f"Use only {listing(study.reported.labels)}, or give all of them the one order."
            )
        is_batched = (
            overrides(type(layers(model)[-1]), "_predict_batch")
            and not overrides(type(model), "fit", "predict", "predict_proba")
            and not any(map(_needs_whole_rows, layers(model)))
            and not is_detecting
        )
        return cls(model, is_batched, own.places_of(study.rows.classes.labels), places)

    def predict_batch(
        self, study: Study, batch: Batch, actual: Ints, weights: Floats
    ) -> Predictions:
        """Return the predictions for a batch's queries, whose true classes are `actual`."""
        n_classes = len(self.places)
        if not _is_identity(self.ranks, n_classes):
            batch = batch.recoded(self.ranks, n_classes)
        labels = [study.reported.labels[place] for place in self.places]
        found = batch_predictions(self.model, batch, labels, actual, weights)
        return _reported(found, self.places, len(study.reported))

    def fitted(self, study: Study, training: Ints) -> BaseLearner:
        """Return a fresh copy of the model, fitted to some of the study's rows."""
        return fitted_to(self.model, study.rows.take(training[study.rows.is_usable[training]]))

    def fit_and_predict(
        self, study: Study, training: Ints, X: Floats, actual: Ints, weights: Floats
    ) -> Predictions:
        """Fit a fresh copy of the model to some of the study's rows, and predict `X`."""
        fitted = self.fitted(study, training)
        places = study.reported.places_of(fitted.target_.labels)
        return _reported(predictions_of(fitted, X, actual, weights), places, len(study.reported))


def load(data: Any, order: Any, expected: Sequence[Attribute] = ()) -> Dataset:
    """Return a `Dataset`, or that of a file, with its classes in `order` if that lists them."""
    listed = listed_in(order)
    if isinstance(data, str | os.PathLike):
        return read(data, order=listed or None, expected=expected)
    if not isinstance(data, Dataset):
        raise UsageError(
            f"The data must be a Dataset or a file's path, not {type(data).__name__}. "
            "Make one with ordframe.read(path) or ordframe.Dataset.from_pandas(frame)."
        )
    return data.with_order(listed) if listed else data


def build(spec: Any, order: Any) -> BaseLearner:
    """Return a new model. For the order "detect", one that needs an order finds it in each fit."""
    return specs.detecting_model(spec) if detects(order) else specs.model(spec)


def _needs_whole_rows(layer: BaseLearner) -> bool:
    """Whether a model learns from names or groups, which a batch lacks."""
    return overrides(type(layer), "_fit_rows") and not overrides(type(layer), "_predict_batch")


def _checked_rows(data: Dataset, listed: list[Any]) -> Observations:
    try:
        rows = Observations.of(data, listed=listed)
    except DataError as fault:  # In an experiment the user must learn which data set is meant.
        raise DataError(f"{excerpt(data.name)}: {fault}") from fault
    if len(rows.classes) < 2:
        raise DataError(
            f"{excerpt(data.name)} has only one class, {excerpt(rows.classes.labels[0])}. "
            "Add rows of another class, or name another column with --target."
        )
    return rows


def _reported(found: Predictions, places: Ints, n_classes: int) -> Predictions:
    """Move a model's classes to their places in the results. `actual` is in those terms already."""
    if _is_identity(places, n_classes):
        return found
    return replace(
        found,
        predicted=places[found.predicted],
        probabilities=in_places(found.probabilities, places, n_classes),
        in_range=None if found.in_range is None else in_places(found.in_range, places, n_classes),
    )


def in_places(by_class: NDArray[Any], places: Ints, n_classes: int) -> NDArray[Any]:
    """Move the columns of a model's classes to their places in the results."""
    moved = np.zeros((len(by_class), n_classes), by_class.dtype)
    moved[:, places] = by_class
    return moved


def _is_identity(codes: Ints, n_classes: int) -> bool:
    return bool(codes.tolist() == list(range(n_classes)))
