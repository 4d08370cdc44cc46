"""Filters that fill gaps and change scales."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.data import Attribute, Dataset
from ordframe.data.labels import Coded, commonest_code
from ordframe.errors import UsageError
from ordframe.parameters import check_flag, check_number
from ordframe_filters.moments import mean_and_deviation, mean_of
from ordframe_filters.per_column import PerColumn, counted_weights


class ReplaceMissingValues(PerColumn[float]):
    """Fills each gap with the training mean, or with the commonest label."""

    types = usual_types = ("numeric", "nominal", "date")

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> float:
        if attribute.type == "nominal":
            return float(commonest_code(values, data.weights)) if attribute.labels else math.nan
        mean = mean_of(values, data.weights)
        return float(round(mean)) if attribute.type == "date" else mean

    def _change(self, attribute: Attribute, values: Floats, lesson: float, data: Dataset) -> Floats:
        return np.where(np.isnan(values), lesson, values)


class _Rescaling(PerColumn[tuple[float, float]]):
    types, usual_types = ("numeric", "date"), ("numeric",)

    @staticmethod
    def _as_numbers(attribute: Attribute, values: Floats) -> list[Coded]:
        """A rescaled date is no date, and a code such as 99 no longer means a missing value."""
        return [(replace(attribute, type="numeric", missing=[]), values)]


class Normalize(_Rescaling):
    """Maps each column's training range to that from `translation` to `translation + scale`."""

    def __init__(self, columns: Any = None, scale: float = 1.0, translation: float = 0.0) -> None:
        self.columns = columns
        self.scale = scale
        self.translation = translation

    def _check_params(self) -> None:
        check_number("scale", self.scale)
        check_number("translation", self.translation)

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> tuple[float, float]:
        known = values[np.isfinite(values)]
        return (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)

    def _change(
        self, attribute: Attribute, values: Floats, lesson: tuple[float, float], data: Dataset
    ) -> list[Coded]:
        lowest, highest = lesson
        if lowest == highest:
            return self._as_numbers(attribute, np.where(np.isnan(values), np.nan, 0.0))
        # The difference of two halves cannot overflow.
        shares = (values / 2 - lowest / 2) / (highest / 2 - lowest / 2)
        return self._as_numbers(attribute, shares * self.scale + self.translation)


class Standardize(_Rescaling):
    """Gives each column mean 0 and deviation 1, over the training rows or `within_groups`."""

    def __init__(self, columns: Any = None, within_groups: bool = False) -> None:
        self.columns = columns
        self.within_groups = within_groups

    def _check_params(self) -> None:
        check_flag("within_groups", self.within_groups)

    def _fit(self, data: Dataset) -> None:
        if self.within_groups and data.groups is None:
            raise UsageError(
                "standardize(within_groups=true) needs each row's group, which a model is never "
                "told. Use it on the file: `ordframe convert IN OUT --group NAME --filter ...`."
            )
        super()._fit(data)

    def _learn(self, attribute: Attribute, values: Floats, data: Dataset) -> tuple[float, float]:
        return mean_and_deviation(values, counted_weights(data))

    def _change(
        self, attribute: Attribute, values: Floats, lesson: tuple[float, float], data: Dataset
    ) -> list[Coded]:
        if not self.within_groups:
            return self._as_numbers(attribute, _standardised(values, *lesson))
        groups, weights = np.asarray(data.groups), counted_weights(data)
        by_group = np.argsort(groups, kind="stable")
        for rows in np.split(by_group, np.cumsum(np.bincount(groups))[:-1]):
            own = values[rows]
            values[rows] = _standardised(own, *mean_and_deviation(own, weights[rows]))
        return self._as_numbers(attribute, values)


def _standardised(values: Floats, mean: float, deviation: float) -> Floats:
    return (values - mean) / (deviation or 1.0)
