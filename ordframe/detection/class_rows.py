"""The rows of each class, and how their weights and groups count."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordframe.arrays import Floats, Ints, repeats_by_weight
from ordframe.data.observations import Observations
from ordframe.detection.groups import Groups

_COPIES_OF_MEAN_WEIGHT = 16
_MOST_CELLS_IN_COPIES = 20_000_000


@dataclass(frozen=True, eq=False)
class ClassRows:
    """Usable, finite rows, in which every class has a row."""

    rows: Observations

    @cached_property
    def counts(self) -> Ints:
        """How many rows each class has."""
        return np.bincount(self.rows.y)

    @cached_property
    def groups(self) -> Groups | None:
        """The groups, unless every row stands alone."""
        if self.rows.groups is None:
            return None
        groups = Groups(self.rows.groups, self._members)
        return groups if len(groups) < len(self.rows) else None

    def classes(self) -> list[Floats]:
        """Return the rows of each class, repeated by weight, since a measure takes no weights."""
        members = self._members
        if self.rows.is_weighted:
            members = list(map(self._repeated, members))
        return [self.rows.X.take(rows, axis=0) for rows in members]

    def capacities(self) -> Ints:
        """Return how many rows each class can give in proportion to weight, with none repeated."""
        return np.array(list(map(self._capacity, self._members)))

    def draw(self, code: int, size: int, random: np.random.Generator) -> Floats:
        """Return distinct rows of one class in random order, with chances in line with weight."""
        return self.draw_among(self._members[code], size, random)

    def draw_among(self, rows: Ints, most: int, random: np.random.Generator) -> Floats:
        """Draw in the same way from some rows, as many as they can give up to a limit."""
        size = min(most, self._capacity(rows))
        if self.rows.is_weighted:
            rows = self._shared_out(random.permutation(rows), size, random.random())
        return self.rows.X.take(random.choice(rows, size, replace=False), axis=0)

    def notes(self) -> list[str]:
        """Say how the weights count, if there are any."""
        note = (
            "Row weights count as repeated rows in the matrix. In the resamples they set each "
            "row's chance, and no row counts twice."
        )
        return [note] if self.rows.is_weighted else []

    @cached_property
    def _members(self) -> list[Ints]:
        # With small integers, a stable sort is a radix sort.
        by_class = np.argsort(
            self.rows.y.astype(np.min_scalar_type(len(self.counts))), kind="stable"
        )
        return np.split(by_class, self.counts.cumsum()[:-1])

    @cached_property
    def _copies_per_weight(self) -> float:
        total = float(self.rows.weights.sum())
        is_whole = (self.rows.weights == self.rows.weights.round()).all()
        wanted = total if is_whole else len(self.rows.X) * _COPIES_OF_MEAN_WEIGHT
        return (
            min(wanted, max(_MOST_CELLS_IN_COPIES // self.rows.X.shape[1], len(self.rows.X)))
            / total
        )

    def _capacity(self, rows: Ints) -> int:
        if not self.rows.is_weighted:
            return len(rows)
        weights = self.rows.weights[rows]
        return int((weights / weights.max()).sum())

    def _repeated(self, rows: Ints) -> Ints:
        copies = self.rows.weights[rows] * self._copies_per_weight
        if (copies % 1 == 0).all():
            return rows.repeat(copies.astype(np.int64))
        total = max(round(copies.sum()), len(rows))
        # Where rounding falls must not depend on the order of the rows.
        return self._shared_out(
            rows[np.lexsort([*self.rows.X[rows].T, self.rows.weights[rows]])], total, 0.5
        )

    def _shared_out(self, rows: Ints, total: int, offset: float) -> Ints:
        return rows.repeat(repeats_by_weight(self.rows.weights[rows], total, offset))
