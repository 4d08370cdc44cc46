"""Nominal and missing values as plain numbers, for learners that know neither."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, Schema, finite_ranges
from ordframe.data import Attribute
from ordframe.data.labels import code_counts

MAX_INDICATORS = 100
"""Per column. Rarer labels count as missing, so that a column of names cannot fill the memory."""

_FARTHEST = 1e30  # scikit-learn's trees work in single precision.
_LEAST_GAP = 1e-5  # In standard deviations.


@dataclass(frozen=True, eq=False)
class Encoding:
    """The numeric and ranked columns, then a 0/1 column for each label that training rows hold."""

    numeric: Ints
    means: Floats
    lowest: Floats
    highest: Floats
    nominal: Ints
    """The column behind each indicator."""
    codes: Ints
    """The label behind each indicator."""

    @classmethod
    def learn(cls, X: Floats, weights: Floats, schema: Schema) -> Self:
        """Find the means and labels of the training rows."""
        is_numeric = _is_numeric(schema)
        values = X[:, is_numeric]
        is_finite = np.isfinite(values)
        lowest, highest = np.nan_to_num(finite_ranges(values))
        shares = weights / weights.sum()
        known = shares @ is_finite
        means = shares @ np.where(is_finite, values, 0) / np.where(known > 0, known, 1)
        means = means.clip(lowest, highest)  # Rounding must not make a constant column vary.
        nominal, codes = np.array(_indicators(X, weights, schema), dtype=np.int64).reshape(-1, 2).T
        numeric = np.flatnonzero(is_numeric)
        return cls(numeric, means, lowest, highest, nominal, codes)

    def apply(self, X: Floats, *, keep_missing: bool = False) -> Floats:
        """Encode rows. A missing number becomes the mean, and an infinite one the extreme."""
        numbers = self.apply_to_numbers(X, keep_missing=keep_missing)
        return np.hstack([numbers, X[:, self.nominal] == self.codes])

    def apply_to_numbers(self, X: Floats, *, keep_missing: bool = False) -> Floats:
        """Return the numeric and ranked columns alone."""
        values = X[:, self.numeric]
        if not np.isfinite(values).all():
            values = np.where(np.isinf(values), values.clip(self.lowest, self.highest), values)
            if not keep_missing:
                values = np.where(np.isnan(values), self.means, values)
        return values

    def names(self, features: Sequence[Attribute]) -> list[str]:
        """Return a name for each encoded column, such as "age" or "colour=red"."""
        return [features[column].name for column in self.numeric] + [
            f"{features[column].name}={features[column].labels[code]}"
            for column, code in zip(self.nominal, self.codes, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Standardised:
    """An encoding whose numeric columns have mean 0 and variance 1, so that units do not matter."""

    encoding: Encoding
    origins: Floats
    scales: Floats
    """Infinite for a constant column, which puts all its values at 0."""

    @classmethod
    def learn(cls, X: Floats, weights: Floats, schema: Schema) -> Self:
        """Find the encoding, means and deviations of the training rows."""
        encoding = Encoding.learn(X, weights, schema)
        values = encoding.apply_to_numbers(X)
        # Going by way of the range keeps squares from overflowing or vanishing.
        half_spans = encoding.highest / 2 - encoding.lowest / 2
        relative = (values / 2 - encoding.means / 2) / np.where(half_spans > 0, half_spans, 1)
        deviations = half_spans * (2 * np.sqrt(weights @ relative**2 / weights.sum()))
        n_indicators = len(encoding.codes)
        origins = np.append(encoding.means, np.zeros(n_indicators))
        scales = np.append(np.where(deviations > 0, deviations, np.inf), np.ones(n_indicators))
        return cls(encoding, origins, scales)

    def apply(self, X: Floats, *, keep_missing: bool = False) -> Floats:
        """Encode rows as `Encoding.apply` does, and scale them."""
        values = self.encoding.apply(X, keep_missing=keep_missing)
        values /= 2  # The difference of two halves cannot overflow.
        values -= self.origins / 2
        with np.errstate(over="ignore"):
            values /= self.scales / 2
        return values.clip(-_FARTHEST, _FARTHEST, out=values)

    def keeping_gaps(self, X: Floats) -> Self:
        """Return a scaling for trees, under which far values squeeze no others together.

        scikit-learn's trees round their rows, and take values within 1e-7 for equal. Where that
        would merge a column's values, its usual gap becomes the unit.
        """
        origins, scales = self.origins.copy(), self.scales.copy()
        for place, column in enumerate(self.encoding.numeric):
            values = np.unique(X[np.isfinite(X[:, column]), column])
            if len(values) > 2:
                half_gap = np.sort(np.diff(values / 2))[(len(values) - 2) // 2]
                if 0 < half_gap < _LEAST_GAP * scales[place]:
                    origins[place], scales[place] = values[(len(values) - 1) // 2], 2 * half_gap
        return replace(self, origins=origins, scales=scales)


def encoded_width(X: Floats, weights: Floats, schema: Schema) -> int:
    """Return how many columns the encoding of these rows has, without copying them."""
    return int(_is_numeric(schema).sum()) + len(_indicators(X, weights, schema))


def _is_numeric(schema: Schema) -> Bools:
    return np.asarray((schema.n_labels == 0) | schema.is_ranked)


def _indicators(X: Floats, weights: Floats, schema: Schema) -> list[tuple[int, int]]:
    """Return the column and the label behind each 0/1 column."""
    return [
        (column, code)
        for column in np.flatnonzero(~_is_numeric(schema)).tolist()
        for code in _commonest_labels(X[:, column], weights).tolist()
    ]


def _commonest_labels(column: Floats, weights: Floats) -> Ints:
    counts = code_counts(column, weights)
    commonest = np.argsort(-counts, kind="stable")[:MAX_INDICATORS]
    return np.sort(commonest[counts[commonest] > 0])
