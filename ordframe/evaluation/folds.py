"""Weka's shuffles and stratified folds, row for row."""

import numpy as np

from ordframe.arrays import Ints
from ordframe.errors import UsageError
from ordframe.runtime.kernels.shuffling import first_state, group_by_class, join_folds, shuffle


def shuffled(n: int, seed: int) -> Ints:
    """Return the row numbers below `n` as Weka shuffles them."""
    rows = np.arange(n, dtype=np.int64)
    shuffle(rows, first_state(seed))
    return rows


def weka_folds(y: Ints, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Return each fold's training rows and test rows, in the order that Weka's learners see.

    Unlabelled rows (class -1) are dealt out like one more class.
    """
    if not 2 <= n_folds <= len(y):
        raise UsageError(
            f"Cannot make {n_folds} folds of {len(y)} rows: "
            "ask for at least 2 folds, and no more folds than rows."
        )
    grouped = np.arange(len(y), dtype=np.int64)
    state = shuffle(grouped, first_state(seed))
    group_by_class(grouped, np.array(y, dtype=np.int64))
    folds = []
    for fold in range(n_folds):
        test = grouped[fold::n_folds].copy()
        training = np.empty(len(y) - len(test), dtype=np.int64)
        join_folds(grouped, n_folds, fold, training)
        state = shuffle(training, state)
        folds.append((training, test))
    return folds
