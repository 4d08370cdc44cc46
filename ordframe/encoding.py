"""Nominal and missing values as plain numbers, for learners that know neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data import Attribute

MAX_INDICATORS = 100
"""Per column. Rarer labels count as missing, so that a column of names cannot fill the memory."""

_FARTHEST = 1e30  # scikit-learn's trees work in single precision.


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
        is_numeric = (schema.n_labels == 0) | schema.is_ranked
        values = X[:, is_numeric]
        is_finite = np.isfinite(values)
        lowest = values.min(axis=0, where=is_finite, initial=np.inf)
        highest = values.max(axis=0, where=is_finite, initial=-np.inf)
        is_empty = lowest > highest
        lowest[is_empty] = highest[is_empty] = 0
        shares = weights / weights.sum()
        known = shares @ is_finite
        means = shares @ np.where(is_finite, values, 0) / np.where(known > 0, known, 1)
        means = means.clip(lowest, highest)  # Rounding must not make a constant column vary.
        indicators = [
            (column, code)
            for column in np.flatnonzero(~is_numeric)
            for code in _commonest_labels(X[:, column], weights)
        ]
        nominal, codes = np.array(indicators, dtype=np.int64).reshape(-1, 2).T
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
        spans = encoding.highest - encoding.lowest
        relative = (values - encoding.means) / np.where(spans > 0, spans, 1)
        deviations = spans * np.sqrt(weights @ relative**2 / weights.sum())
        n_indicators = len(encoding.codes)
        origins = np.append(encoding.means, np.zeros(n_indicators))
        scales = np.append(np.where(deviations > 0, deviations, np.inf), np.ones(n_indicators))
        return cls(encoding, origins, scales)

    def apply(self, X: Floats, *, keep_missing: bool = False) -> Floats:
        """Encode rows as `Encoding.apply` does, and scale them."""
        values = self.encoding.apply(X, keep_missing=keep_missing)
        return ((values - self.origins) / self.scales).clip(-_FARTHEST, _FARTHEST)


def _commonest_labels(column: Floats, weights: Floats) -> Ints:
    is_known = ~np.isnan(column)
    counts = np.bincount(column[is_known].astype(np.int64), weights[is_known])
    commonest = np.argsort(-counts, kind="stable")[:MAX_INDICATORS]
    return np.sort(commonest[counts[commonest] > 0])
