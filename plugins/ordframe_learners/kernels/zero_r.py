"""ZeroR: the class shares, with one extra count for each class."""

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.runtime.compiled import kernel
from ordframe_learners.kernels.counts import copy_counts, normalise, tally
from ordframe_learners.kernels.tables import Table


@kernel
def fit(table: Table, y: Ints, n_classes: int, settings: object) -> Floats:
    shares = np.ones(n_classes)
    tally(table.lists[0], y, table.weights, shares)
    normalise(shares)
    return shares


@kernel
def predict(shares: Floats, queries: Floats, probabilities: Floats) -> None:
    for query in range(len(queries)):
        copy_counts(shares, probabilities[query])
