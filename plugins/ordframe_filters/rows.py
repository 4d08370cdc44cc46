"""Filters that drop, shuffle or weight the training rows."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ordframe.arrays import usable
from ordframe.data import Dataset
from ordframe.data.labels import recoded
from ordframe.data.observations import Observations
from ordframe.errors import UsageError, counted, excerpt
from ordframe.filter import Filter
from ordframe.parameters import check_flag, check_number, check_whole
from ordframe_filters.per_column import column_named
from ordframe_filters.relabelling import labels_named, relabelled

_LEAST_SEED = -(2**63)


class RemoveWithValues(Filter):
    """Drops the training rows with some `labels`, or with a number `below` a limit.

    `invert` drops the others instead. Rows with no value stay, unless `missing` is set.
    `drop_labels` also takes the labels of the dropped rows out of the declaration.
    """

    def __init__(
        self,
        column: Any,
        labels: Any = None,
        below: float | None = None,
        invert: bool = False,
        missing: bool = False,
        drop_labels: bool = False,
    ) -> None:
        self.column = column
        self.labels = labels
        self.below = below
        self.invert = invert
        self.missing = missing
        self.drop_labels = drop_labels

    def _check_params(self) -> None:
        for name in "invert", "missing", "drop_labels":
            check_flag(name, getattr(self, name))
        if self.below is not None:
            check_number("below", self.below)
        n_tests = (self.labels is not None) + (self.below is not None)
        if n_tests > 1 or not (n_tests or self.missing):
            raise UsageError("Say which rows to drop, by labels=[A, B], below=X or missing=true.")

    def _fit(self, data: Dataset) -> None:
        types = ["nominal"] if self.labels is not None else ["numeric", "date"]
        if self.labels is None and self.below is None:
            types += ["nominal", "string"]
        self.attribute_ = attribute = column_named(data, self.column, types, self)
        named = [] if self.labels is None else labels_named(attribute, self.labels)
        self.kept_labels_ = [each for each in attribute.labels if (each in named) == self.invert]

    def _resample(self, data: Dataset) -> Dataset:
        attribute = data.attributes[data.index(self.attribute_.name)]
        values = data.values_in(attribute.name)
        if attribute.type == "nominal":
            is_kept = recoded(values, np.isin(attribute.labels, self.kept_labels_)) == 1
        else:
            is_kept = (values < (-math.inf if self.below is None else self.below)) == self.invert
        return data.with_rows(np.where(np.isnan(values), not self.missing, is_kept))

    def _transform(self, data: Dataset) -> Dataset:
        if self.drop_labels and self.labels is not None:
            return relabelled(data, self.attribute_, self.kept_labels_)
        return data


class _Resampling(Filter):
    def _transform(self, data: Dataset) -> Dataset:
        return data


class Randomize(_Resampling):
    """Shuffles the training rows, as Weka does with the same seed."""

    def __init__(self, seed: int = 42) -> None:
        self.seed = seed

    def _check_params(self) -> None:
        check_whole("seed", self.seed, _LEAST_SEED)

    def _resample(self, data: Dataset) -> Dataset:
        from ordframe.evaluation.folds import shuffled  # It loads Numba.

        return data.with_rows(shuffled(len(data), self.seed))


class StratifiedRemoveFolds(_Resampling):
    """Keeps one stratified fold of the training rows, or with `invert` all the others.

    A `seed` above 0 shuffles the rows first. Groups stay whole.
    """

    def __init__(self, folds: int = 10, fold: int = 1, invert: bool = False, seed: int = 0) -> None:
        self.folds = folds
        self.fold = fold
        self.invert = invert
        self.seed = seed

    def _check_params(self) -> None:
        check_whole("folds", self.folds, 2)
        check_whole("fold", self.fold, 1, highest=self.folds)
        check_flag("invert", self.invert)
        check_whole("seed", self.seed, _LEAST_SEED)

    def _resample(self, data: Dataset) -> Dataset:
        from ordframe.evaluation.folds import Dealer, shuffled, stratified_fold  # It loads Numba.

        if data.groups is not None:
            rows = Observations.of(data)
            others, fold = Dealer.of(rows, self.folds, self.seed).deal(rows, self.seed)[
                self.fold - 1
            ]
        elif len(data) < self.folds:
            raise UsageError(
                f"{excerpt(data.name)} has {counted(len(data), 'row')}, too few for {self.folds} "
                "folds. Ask for fewer."
            )
        else:
            order = shuffled(len(data), self.seed) if self.seed > 0 else np.arange(len(data))
            others, fold = stratified_fold(order, data.y, self.folds, self.fold - 1)
        return data.with_rows(others if self.invert else fold)


class ClassBalancer(_Resampling):
    """Weights the training rows so that each class has the same total weight."""

    def _resample(self, data: Dataset) -> Dataset:
        weights, is_counted = data.weights.copy(), usable(data.y, data.weights)
        y, own = data.y[is_counted], weights[is_counted]
        totals = np.bincount(y, own)
        weights[is_counted] = sum(totals.tolist()) / len(data.classes) * own / totals[y]
        return replace(data, weights=weights)
