"""ZeroR: the class shares, with one extra count for each class."""

import numpy as np

from ordframe.arrays import Floats, Ints, check_array
from ordframe.runtime.compiled import kernel
from ordframe_learners.kernels.counts import copy_counts, normalise, tally
from ordframe_learners.kernels.tables import SortedTable


def restore(shares: Floats, n_columns: int, n_classes: int) -> Floats:
    check_array(shares, np.float64, n_classes)
    return shares


@kernel
def fit(table: SortedTable, y: Ints, n_classes: int, settings: object) -> Floats:
    shares = np.ones(n_classes)
    tally(table.lists[0], y, table.weights, shares)
    normalise(shares)
    return shares


@kernel
def predict(shares: Floats, queries: Floats, probabilities: Floats) -> None:
    for query in range(len(queries)):
        copy_counts(shares, probabilities[query])
