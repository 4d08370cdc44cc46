"""Who trains and who is tested: Weka's folds row for row, whole groups, or a splitter's folds."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data.observations import Observations
from ordframe.errors import DataError, UsageError, counted, excerpt, listing, one_line
from ordframe.parameters import check_whole
from ordframe.runtime.compiled import kernel
from ordframe.runtime.kernels.shuffling import first_state, group_by_class, join_folds, shuffle

Fold = tuple[Ints, Ints]
"""Training rows and test rows."""

ALL = "all"
"""The `folds` that leave out one group at a time, or one row if there are no groups."""
MAX_ROWS_TIMES_FOLDS = 250_000_000


@dataclass(frozen=True, eq=False)
class Dealer:
    """Makes the folds of one data set, for any seed."""

    n_folds: int
    name: str | None = None
    """The word "all", or the name of a splitter; None for a plain number of folds."""
    given: Sequence[Fold] = ()
    """A splitter's folds."""

    @classmethod
    def of(cls, rows: Observations, folds: Any, seed: object) -> Self:
        """Take a number of folds, "all" or a scikit-learn splitter, if it suits these rows."""
        if not isinstance(seed, int | np.integer) or not -(2**62) < seed < 2**62:
            raise UsageError(f"seed must be a whole number of at most 18 digits, not {seed!r}.")
        if isinstance(folds, str):
            if folds != ALL:
                raise UsageError(f'folds must be a number, "all" or a splitter, not {folds!r}.')
            return cls(_checked_count(rows, rows.n_independent), ALL)
        if hasattr(folds, "split") or isinstance(folds, Iterable):
            given = _split(rows, folds)
            return cls(len(given), type(folds).__name__, given)
        check_whole("folds", folds, 2)
        return cls(_checked_count(rows, int(folds)))

    @property
    def is_repeatable(self) -> bool:
        """Whether another seed gives other folds, so that a second run tells something new."""
        return self.name is None

    def deal(self, rows: Observations, seed: int) -> Sequence[Fold]:
        """Return the folds, unless one of them has nothing to train on."""
        if self.given:
            return self.given
        if rows.groups is None:
            folds = weka_folds(rows.y, self.n_folds, seed)
        else:
            fold_of_row = _grouped_folds(rows, self.n_folds, seed)
            tests = (fold_of_row == fold for fold in range(self.n_folds))
            folds = [(np.flatnonzero(~is_test), np.flatnonzero(is_test)) for is_test in tests]
        # Usable rows are in every training fold, unless a single test fold holds them all.
        if sum(rows.is_usable[test].any() for _, test in folds) < 2:
            raise _nothing_to_train_on(rows)
        return folds

    def sizes(self, rows: Observations, seed: int) -> Ints:
        """Return the numbers of training rows and of test rows in each fold."""
        if self.given:
            return np.array([list(map(len, fold)) for fold in self.given])
        if rows.groups is None:
            whole, rest = divmod(len(rows), self.n_folds)
            tested = whole + (np.arange(self.n_folds) < rest)
        else:
            tested = np.bincount(_grouped_folds(rows, self.n_folds, seed), minlength=self.n_folds)
        return np.column_stack([len(rows) - tested, tested])

    def notes(self, rows: Observations) -> list[str]:
        """Say where the groups make the scores too good, or too poor."""
        if (groups := rows.groups) is None:
            return []
        notes, labels = [], rows.classes.labels
        if any(np.isin(groups[test], groups[training]).any() for training, test in self.given):
            notes.append("The splitter parts some groups, so new groups may score worse than this.")
        pairs = np.unique((groups * len(labels) + rows.y)[rows.is_usable])
        if lone := [labels[at] for at in np.flatnonzero(np.bincount(pairs % len(labels)) == 1)]:
            notes.append(
                f"Only one group has rows of {listing(lone)}, so no model knows such a class when "
                "that group is tested. Add groups, or merge the class with a neighbour."
            )
        return notes


def held_out_parts(rows: Observations, n_folds: int, seed: int, enough: int) -> list[Fold]:
    """Return the first folds, as many as it takes to test `enough` rows or groups.

    There are fewer folds if the rows or groups are too few, and none if there is only one.
    """
    n_folds = min(n_folds, rows.n_independent)
    if n_folds < 2:
        return []
    n_needed = math.ceil(n_folds * enough / rows.n_independent)
    return list(Dealer.of(rows, n_folds, seed).deal(rows, seed)[:n_needed])


def _checked_count(rows: Observations, n_folds: int) -> int:
    name, most = excerpt(rows.name), rows.n_independent
    if most < max(n_folds, 2):
        units = counted(most, "row" if rows.groups is None else "group")
        remedy = f"Ask for at most {most} folds, or for all." if most > 1 else "It takes two."
        raise UsageError(f"{name} has {units}, too few for {max(n_folds, 2)} folds. {remedy}")
    if n_folds * len(rows) > MAX_ROWS_TIMES_FOLDS:
        raise UsageError(
            f"{n_folds:,} folds of the {len(rows):,} rows of {name} are past "
            f"the limit. Ask for at most {MAX_ROWS_TIMES_FOLDS // len(rows):,} folds."
        )
    return n_folds


def _split(rows: Observations, splitter: Any) -> list[Fold]:
    from sklearn.model_selection import check_cv

    folds, places = [], np.arange(len(rows))
    try:
        for training, test in check_cv(splitter).split(rows.X, rows.y, rows.groups):
            folds.append((places[training], places[test]))
            if len(folds) * len(rows) > MAX_ROWS_TIMES_FOLDS:
                raise ValueError(f"it gives more than {len(folds) - 1:,} folds, which is the limit")
    except (ValueError, TypeError, IndexError) as fault:
        hint = " Name the groups with group= when you read the data." * ("groups" in str(fault))
        raise UsageError(
            f"The splitter failed on {excerpt(rows.name)}: {one_line(fault)}{hint}"
        ) from fault
    if not folds or not all(len(test) for _, test in folds):
        raise UsageError("The splitter gave no folds, or one without test rows. Use another.")
    if not all(rows.is_usable[training].any() for training, _ in folds):
        raise _nothing_to_train_on(rows)
    return folds


def _nothing_to_train_on(rows: Observations) -> DataError:
    return DataError(
        f"{excerpt(rows.name)} has so few labelled rows with a weight above 0 that a fold "
        "has none to train on. Label more rows."
    )


def _grouped_folds(rows: Observations, n_folds: int, seed: int) -> Ints:
    """Return each row's fold, with every group whole and each class spread as evenly as can be."""
    groups = np.unique(np.asarray(rows.groups), return_inverse=True)[1]
    n_classes = len(rows.classes) + 1  # Unlabelled rows are dealt out like one more class.
    cells, counts = np.unique(groups * n_classes + rows.y + 1, return_counts=True)
    owners, classes = np.divmod(cells, n_classes)
    shares = counts / np.bincount(classes, counts)[classes]
    # The largest groups go first, so that small ones can even things out. Chance varies the runs.
    chance = 1 + shuffled(owners[-1] + 1, seed) / (owners[-1] + 1)
    turns = np.argsort(-np.bincount(owners, shares) * chance, kind="stable")
    starts = np.searchsorted(owners, np.arange(len(turns) + 1))
    fold_of_group = np.empty(len(turns), dtype=np.int64)
    _fill(turns, starts, classes, shares, np.zeros((n_folds, n_classes)), fold_of_group)
    return np.asarray(fold_of_group[groups])


@kernel
def _fill(
    turns: Ints, starts: Ints, classes: Ints, shares: Floats, held: Floats, fold_of_group: Ints
) -> None:
    """Put each group in the fold that has the least of its classes, and then the least in all."""
    totals = np.zeros(len(held))
    for group in turns:
        best, least = 0, np.inf
        for fold in range(len(held)):
            overlap = 0.0
            for cell in range(starts[group], starts[group + 1]):
                overlap += shares[cell] * held[fold, classes[cell]]
            if overlap < least or (overlap == least and totals[fold] < totals[best]):
                best, least = fold, overlap
        fold_of_group[group] = best
        for cell in range(starts[group], starts[group + 1]):
            held[best, classes[cell]] += shares[cell]
            totals[best] += shares[cell]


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
        training, test = _fold_of(grouped, n_folds, fold)
        state = shuffle(training, state)
        folds.append((training, test))
    return folds


def stratified_fold(rows: Ints, y: Ints, n_folds: int, fold: int) -> Fold:
    """Return one of Weka's folds of the rows in this order, without shuffling anything."""
    grouped = np.array(rows, dtype=np.int64)
    group_by_class(grouped, np.array(y, dtype=np.int64))
    return _fold_of(grouped, n_folds, fold)


def _fold_of(grouped: Ints, n_folds: int, fold: int) -> Fold:
    test = grouped[fold::n_folds].copy()
    training = np.empty(len(grouped) - len(test), dtype=np.int64)
    join_folds(grouped, n_folds, fold, training)
    return training, test
