"""The rows as both parts of the blend take them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ordframe.arrays import Floats, Ints, Schema
from ordframe.data.wild_values import tamed
from ordframe.encoding import Standardised


class Training(NamedTuple):
    """Training rows whose first `n_numbers` columns are standardised numbers and the rest 0/1."""

    rows: Floats
    y: Ints
    weights: Floats
    n_classes: int
    n_numbers: int
    sources: Ints
    """The feature behind each column."""


@dataclass(frozen=True, eq=False)
class Columns:
    """Codes a nominal feature twice: one-hot, and as its label's place in the declared list.

    Labels are often declared in a meaningful order, and often not. The rows decide which counts.
    """

    taken: Ints
    standardised: Standardised
    kept: Ints

    @classmethod
    def learn(cls, X: Floats, y: Ints, weights: Floats, schema: Schema) -> tuple[Self, Training]:
        """Return the coding and the coded rows, whose weights average 1."""
        repeated = np.flatnonzero(schema.n_labels > 2)
        taken = np.append(np.arange(X.shape[1]), repeated)
        n_labels = np.append(schema.n_labels, np.zeros_like(repeated))
        doubled, weights = X[:, taken], weights / weights.mean()
        # Wild values must not set the units. They stay in the rows, since trees can use them.
        sound = tamed(X, y, schema.n_labels)[:, taken]
        standardised = Standardised.learn(sound, weights, Schema.plain(0, n_labels))
        rows, encoding = standardised.apply(doubled), standardised.encoding
        # Nothing can be learned from a constant column, or from a label with a single row.
        n_marked = np.count_nonzero(rows, axis=0)
        kept = np.flatnonzero((n_marked > 1) & (rows != rows[0]).any(axis=0))
        sources = taken[np.append(encoding.numeric, encoding.nominal)][kept]
        n_numbers = np.count_nonzero(kept < len(encoding.numeric))
        table = Training(rows[:, kept], y, weights, schema.n_classes, int(n_numbers), sources)
        return cls(taken, standardised, kept), table

    def apply(self, X: Floats) -> Floats:
        """Code rows to predict."""
        return self.standardised.apply(X[:, self.taken])[:, self.kept]
