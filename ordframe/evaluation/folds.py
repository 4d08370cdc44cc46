"""Weka's shuffles and stratified folds, row for row."""

import numpy as np

from ordframe.arrays import Ints
from ordframe.data.observations import Observations
from ordframe.errors import DataError, UsageError, excerpt
from ordframe.parameters import check_whole
from ordframe.runtime.kernels.shuffling import first_state, group_by_class, join_folds, shuffle

Fold = tuple[Ints, Ints]
"""Training rows and test rows."""

MAX_ROWS_TIMES_FOLDS = 250_000_000


def check_folds(rows: Observations, n_folds: int, seed: object) -> None:
    """Refuse a number of folds that the rows cannot fill, or a seed that Weka would not take."""
    check_whole("folds", n_folds, 2)
    if n_folds > len(rows):
        raise UsageError(
            f"{excerpt(rows.name)} has {len(rows)} rows, too few for {n_folds} folds. "
            f"Ask for at most {len(rows)} folds."
        )
    if n_folds * len(rows) > MAX_ROWS_TIMES_FOLDS:
        raise UsageError(
            f"{n_folds:,} folds of the {len(rows):,} rows of {excerpt(rows.name)} are past "
            f"the limit. Ask for at most {MAX_ROWS_TIMES_FOLDS // len(rows):,} folds."
        )
    if not isinstance(seed, int | np.integer) or not -(2**62) < seed < 2**62:
        raise UsageError(f"seed must be a whole number of at most 18 digits, not {seed!r}.")


def deal_folds(rows: Observations, n_folds: int, seed: int) -> list[Fold]:
    """Return Weka's folds, unless one of them has nothing to train on."""
    folds = weka_folds(rows.y, n_folds, seed)
    # Usable rows are in every training fold, unless a single test fold holds them all.
    if sum(rows.is_usable[test].any() for _, test in folds) < 2:
        raise DataError(
            f"{excerpt(rows.name)} has so few labelled rows with a weight above 0 that a fold "
            "has none to train on. Label more rows."
        )
    return folds


def shuffled(n: int, seed: int) -> Ints:
    """Return the row numbers below `n` as Weka shuffles them."""
    rows = np.arange(n, dtype=np.int64)
    shuffle(rows, first_state(seed))
    return rows


def weka_folds(y: Ints, n_folds: int, seed: int) -> list[Fold]:
    """Return each fold's training rows and test rows, in the order that Weka's learners see.

    Unlabelled rows (class -1) are dealt out like one more class.
    """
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
