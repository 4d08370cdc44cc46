"""A data set checked for evaluation, and the one class order in which its results are given."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ordframe import specs
from ordframe.arrays import Batch, Bools, Floats, Ints, Schema
from ordframe.data import Attribute, Dataset, read
from ordframe.errors import DataError, UsageError, excerpt
from ordframe.evaluation.folds import weka_folds
from ordframe.inputs.classes import DETECT, MAX_CLASSES, Classes, check_order, detects
from ordframe.learner import BaseLearner
from ordframe.parameters import check_whole

Fold = tuple[Ints, Ints]
"""Training rows and test rows."""

MAX_ROWS_TIMES_FOLDS = 250_000_000


@dataclass(frozen=True, eq=False)
class Task:
    """Plain arrays for the models, whose class codes never reveal an order found on all rows."""

    name: str
    X: Floats
    y: Ints
    weights: Floats
    schema: Schema
    ranked: Ints
    """The class codes in the order in which results are given."""
    has_order: bool
    notes: tuple[str, ...]

    @classmethod
    def of(cls, data: Dataset, models: Sequence[BaseLearner], order: Any) -> "Task":
        """Check the data, and settle the order: the declared one, or else the first asked for."""
        _check_classes(data)
        asked = [order, *(model._requested_order() for model in models)]
        order = next((each for each in asked if each is not None), None)
        ranked = None if data.has_order or order is None else _ranked(data, order)
        notes = data.notes
        if detects(order):
            followed = "the declared one" if data.has_order else "the one found on all rows"
            notes.append(f"Each fit detects its own order. The results follow {followed}.")
        return cls(
            name=data.name,
            X=data.X,
            y=data.y,
            weights=data.weights,
            schema=data.schema,
            ranked=np.arange(len(data.classes)) if ranked is None else ranked,
            has_order=data.has_order or ranked is not None,
            notes=tuple(notes),
        )

    def counts(self, rows: Ints) -> Bools:
        """Return whether each of these rows has a class and a weight above 0."""
        return (self.y[rows] >= 0) & (self.weights[rows] > 0)

    def ranks(self, codes: Ints) -> Ints:
        """Turn class codes into places in the order of the results; -1 stays."""
        return np.append(np.argsort(self.ranked), -1)[codes]

    def check_folds(self, n_folds: int) -> None:
        """Refuse a number of folds that these rows cannot fill."""
        check_whole("folds", n_folds, 2)
        if n_folds > len(self.y):
            raise UsageError(
                f"{excerpt(self.name)} has {len(self.y)} rows, too few for {n_folds} folds. "
                f"Ask for at most {len(self.y)} folds."
            )
        if n_folds * len(self.y) > MAX_ROWS_TIMES_FOLDS:
            raise UsageError(
                f"{n_folds:,} folds of the {len(self.y):,} rows of {excerpt(self.name)} are past "
                f"the limit. Ask for at most {MAX_ROWS_TIMES_FOLDS // len(self.y):,} folds."
            )

    def folds(self, n_folds: int, seed: int) -> list[Fold]:
        """Return Weka's folds."""
        folds = weka_folds(self.y, n_folds, seed)
        # Rows that count are in every training fold unless a single test fold holds them all.
        if sum(self.counts(test).any() for _, test in folds) < 2:
            raise DataError(
                f"{excerpt(self.name)} has so few labelled rows with a weight above 0 that a fold "
                "has none to train on. Label more rows."
            )
        return folds

    def batch(self, folds: Sequence[Fold]) -> Batch:
        training = [rows for rows, _ in folds]
        queries = [self.X[rows] for _, rows in folds]
        return Batch.of(self.X, self.y, self.weights, self.schema, training, queries)

    def prior(self, training: Ints) -> Floats:
        """Return ZeroR's probabilities from some rows, in the order of the results."""
        rows = training[self.y[training] >= 0]
        return self.schema.prior(self.y[rows], self.weights[rows])[self.ranked]


def load(data: Any, order: Any, expected: Sequence[Attribute] = ()) -> Dataset:
    """Return a `Dataset`, or that of a file, with its classes in `order` if that lists them."""
    check_order(order)
    if isinstance(data, str | os.PathLike):
        data = read(data, expected=expected)
    if not isinstance(data, Dataset):
        raise UsageError(
            f"The data must be a Dataset or a file's path, not {type(data).__name__}. "
            "Make one with ordframe.read(path) or ordframe.Dataset.from_pandas(frame)."
        )
    return data if order is None or detects(order) else data.with_order(order)


def build(spec: Any, order: Any) -> BaseLearner:
    """Return a new model. For the order "detect", one that needs an order finds it in each fit."""
    model = specs.model(spec)
    uses_order = [layer.uses_order for layer in model._layers()]
    if any(uses_order) and detects(order) and model._requested_order() is None:
        parameter = "learner__" * uses_order.index(True) + "order"
        if parameter not in model.get_params():
            raise UsageError(f"{specs.describe(spec)} cannot detect an order. List the classes.")
        model.set_params(**{parameter: DETECT})
    return model


def check_seed(seed: object) -> None:
    """Refuse a seed that Weka's generator would not take."""
    if not isinstance(seed, int | np.integer) or not -(2**62) < seed < 2**62:
        raise UsageError(f"seed must be a whole number of at most 18 digits, not {seed!r}.")


def _check_classes(data: Dataset) -> None:
    try:
        is_labelled = data.y >= 0
    except DataError as fault:  # In an experiment the user must learn which data set is meant.
        raise DataError(f"{excerpt(data.name)}: {fault}") from fault
    if not data.weights[is_labelled].any():
        raise DataError(
            f"{excerpt(data.name)} has no labelled row with a weight above 0. "
            "Label some rows, or name another column with --target."
        )
    if len(data.classes) < 2:
        raise DataError(
            f"{excerpt(data.name)} has only one class, {excerpt(data.classes[0])}. "
            "Add rows of another class, or name another column with --target."
        )
    if len(data.classes) > MAX_CLASSES:
        raise DataError(
            f"{excerpt(data.name)} has {len(data.classes):,} classes, past the limit of "
            f"{MAX_CLASSES:,}. Name another column with --target."
        )


def _ranked(data: Dataset, order: Any) -> Ints | None:
    if detects(order):
        from ordframe.detection import detect_ranks

        return detect_ranks(data.X, data.y, data.weights, data.schema)
    listed = Classes.declared_in(data).in_order(order).places_among(data.classes)
    return listed if sorted(listed) == list(range(len(data.classes))) else None
