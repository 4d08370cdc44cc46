"""What a learner needs to know about its plain arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ordframe.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Schema:
    """The declared shape of a task, whichever labels and classes its rows happen to hold."""

    n_classes: int
    n_labels: Ints
    """Per column, the number of declared labels; 0 for a numeric column."""
    column_weights: Floats
    """ARFF attribute weights, 1 by default."""
    is_date: Bools
    is_ranked: Bools
    """Per column, whether it is nominal with labels that the user marked as ordered."""

    @classmethod
    def plain(cls, n_classes: int, n_labels: ArrayLike) -> Self:
        """Return the schema of unweighted columns, none of them a date or ranked."""
        counts = np.array(n_labels, dtype=np.int64)
        unmarked = np.zeros(len(counts), dtype=bool)
        return cls(n_classes, counts, np.ones(len(counts)), unmarked, unmarked)

    def prior(self, y: Ints, weights: Floats) -> Floats:
        """Return the class shares with one extra count each, as Weka's ZeroR gives them."""
        counts = 1.0 + np.bincount(y, weights, self.n_classes)
        return np.asarray(counts / counts.sum(), dtype=np.float64)
