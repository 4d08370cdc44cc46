"""Nominal and missing values as plain numbers, for learners that know neither."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.schema import Schema

MAX_INDICATORS = 100
"""Per column. Rarer labels count as missing, so that a column of names cannot fill the memory."""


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
        totals = weights @ is_finite
        means = weights @ np.where(is_finite, values, 0) / np.where(totals > 0, totals, 1)
        filled = np.where(is_finite, values, means)
        indicators = [
            (column, code)
            for column in np.flatnonzero(~is_numeric)
            for code in _commonest_labels(X[:, column], weights)
        ]
        nominal, codes = np.array(indicators, dtype=np.int64).reshape(-1, 2).T
        numeric = np.flatnonzero(is_numeric)
        return cls(numeric, means, filled.min(axis=0), filled.max(axis=0), nominal, codes)

    def apply(self, X: Floats, *, keep_missing: bool = False) -> Floats:
        """Encode rows. A missing number becomes the mean, and an infinite one the extreme."""
        values = X[:, self.numeric]
        if not np.isfinite(values).all():
            values = np.where(np.isinf(values), values.clip(self.lowest, self.highest), values)
            if not keep_missing:
                values = np.where(np.isnan(values), self.means, values)
        return np.hstack([values, X[:, self.nominal] == self.codes])


def _commonest_labels(column: Floats, weights: Floats) -> Ints:
    is_known = ~np.isnan(column)
    counts = np.bincount(column[is_known].astype(np.int64), weights[is_known])
    commonest = np.argsort(-counts, kind="stable")[:MAX_INDICATORS]
    return np.sort(commonest[counts[commonest] > 0])
