"""The rows that a regression uses, and what their groups and weights mean for its errors."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ordframe.arrays import Bools, Ints
from ordframe.data import Dataset
from ordframe.data.observations import Observations
from ordframe.data.weights import with_mean_one
from ordframe.errors import DataError, counted, excerpt, listing

_LEAST_GROUPS = 5
_ENOUGH_GROUPS = 30


@dataclass(frozen=True, eq=False)
class Cases:
    """The complete rows of a table whose classes have an order."""

    rows: Observations
    n_dropped: int
    """How many rows were left out for a missing value."""
    has_sampling_weights: bool

    @classmethod
    def of(cls, data: Dataset) -> Self:
        given = Observations.of(data)
        rows, n_dropped = _complete(given.take(given.weights > 0) if given.is_weighted else given)
        _check_classes(rows)
        if n_weightless := int((given.weights == 0).sum()):
            rows = rows.noting(f"Left out for a weight of 0: {counted(n_weightless, 'row')}.")
        if empty := np.delete(rows.classes.values, rows.classes.used()).tolist():
            rows = rows.noting(f"Left out as classes without rows: {listing(empty)}.")
        # Only whole weights can be numbers of cases.
        are_ratios = data.has_relative_weights or bool((rows.weights % 1).any())
        if are_ratios:
            rows = replace(rows, weights=with_mean_one(rows.weights, rows.is_usable))
        if rows.groups is not None:
            rows = _with_checked_groups(rows, rows.groups)
        return cls(rows, n_dropped, are_ratios and rows.is_weighted)

    @property
    def classes(self) -> list[str]:
        """The classes that have rows, lowest first."""
        return [self.rows.classes.labels[code] for code in self.rows.classes.used()]

    @property
    def units(self) -> Ints | None:
        """Each row's independent unit, numbered from 0. None if the likelihood can be trusted."""
        if self.rows.groups is None and self.has_sampling_weights:
            return np.arange(len(self.rows))
        return self.rows.groups


def _complete(rows: Observations) -> tuple[Observations, int]:
    """Return the rows that lack no value, and the number of the others."""
    is_finite = np.isfinite(rows.X)
    if is_finite.all() and rows.is_usable.all():
        return rows, 0
    for column in np.flatnonzero(np.isinf(rows.X).any(axis=0)).tolist():
        raise DataError(
            f"{excerpt(rows.features[column].name)} holds an infinite value, which no slope can "
            "fit. Correct it, or leave the column out with --ignore."
        )
    is_known = np.column_stack([rows.y >= 0, is_finite])
    is_complete = np.asarray(is_known.all(axis=1))
    gaps = _gaps_by_column(rows, is_known)
    if not is_complete.any():
        raise DataError(
            f"Every row has a missing value ({gaps}). Leave out the emptiest columns with --ignore."
        )
    n_dropped = int((~is_complete).sum())
    note = f"Dropped for missing values: {n_dropped:,} of {counted(len(rows), 'row')} ({gaps})."
    return rows.take(is_complete).noting(note), n_dropped


def _gaps_by_column(rows: Observations, is_known: Bools, most: int = 5) -> str:
    columns, counts = [rows.classes.attribute, *rows.features], (~is_known).sum(axis=0)
    emptiest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    gaps = [f"{counts[at]:,} in {excerpt(columns[at].name)}" for at in emptiest[:most]]
    return ", ".join(gaps) + (" and fewer in other columns" if len(emptiest) > most else "")


def _check_classes(rows: Observations) -> None:
    classes, used = rows.classes, rows.classes.used()
    if not classes.has_order:
        raise DataError(
            f"The classes of {excerpt(classes.attribute.name)} ({listing(classes.labels)}) have no "
            "order, and every sign depends on it. List them from lowest to highest with "
            "--order a,b,c (in Python, order=[...])."
        )
    if len(used) < 2:
        raise DataError(
            f"The complete rows have only the class {excerpt(classes.labels[used[0]])}, and a "
            "regression needs two or more. Name another column with --target, or leave out "
            "columns that have gaps with --ignore."
        )


def _with_checked_groups(rows: Observations, groups: Ints) -> Observations:
    n_groups = rows.n_independent
    if n_groups < _LEAST_GROUPS:
        raise DataError(
            f"Cluster-robust errors need {_LEAST_GROUPS} groups or more, and the rows form "
            f"{n_groups}. Drop --group, so that its column gets effects of its own."
        )
    if n_groups < _ENOUGH_GROUPS:
        rows = rows.noting(f"With only {n_groups} groups, the standard errors are rough.")
    return replace(rows, groups=np.unique(groups, return_inverse=True)[1])
