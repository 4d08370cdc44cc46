"""The rows of each class, and how their weights count."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.parallel import thread_map

_COPIES_OF_MEAN_WEIGHT = 16
_MOST_CELLS_IN_COPIES = 20_000_000
_CELLS_WORTH_THREADS = 2**20


@dataclass(frozen=True, eq=False)
class Samples:
    """The rows of each class."""

    rows: list[Floats]
    weights: list[Floats] | None
    """None if every row weighs 1."""

    @classmethod
    def of(cls, X: Floats, y: Ints, weights: Floats) -> Self:
        """Group rows whose weights are above 0, and whose classes count up from 0 with no gap."""
        counts = np.bincount(y)
        # With small integers, a stable sort is a radix sort.
        by_class = np.argsort(y.astype(np.min_scalar_type(len(counts))), kind="stable")
        members = np.split(by_class, counts.cumsum()[:-1])
        mapped = thread_map if X.size > _CELLS_WORTH_THREADS else map
        return cls(
            list(mapped(lambda part: X.take(part, axis=0), members)),
            [weights[part] for part in members] if (weights != 1).any() else None,
        )

    def notes(self) -> list[str]:
        """Say how the weights count, if there are any."""
        note = (
            "Row weights count as repeated rows in the matrix. In the resamples they set each "
            "row's chance, and no row counts twice."
        )
        return [] if self.weights is None else [note]

    def repeated(self) -> list[Floats]:
        """Return each class with its rows repeated by weight, since a measure takes no weights."""
        if self.weights is None:
            return self.rows
        every = np.concatenate(self.weights)
        is_whole = (every == every.round()).all()
        wanted = every.sum() if is_whole else len(every) * _COPIES_OF_MEAN_WEIGHT
        room = max(_MOST_CELLS_IN_COPIES // self.rows[0].shape[1], len(every))
        unit = min(wanted, room) / every.sum()
        return [
            rows.repeat(_copies(weights, max(round(weights.sum() * unit), len(rows)), 0.5), axis=0)
            for rows, weights in zip(self.rows, self.weights, strict=True)
        ]

    def capacities(self) -> Ints:
        """Return how many rows each class can give in proportion to weight, with none repeated."""
        if self.weights is None:
            return np.array([len(rows) for rows in self.rows])
        return np.array([int((weights / weights.max()).sum()) for weights in self.weights])

    def draw(self, member: int, size: int, random: np.random.Generator) -> Floats:
        """Return distinct rows of one class in random order, with chances in line with weight."""
        rows = self.rows[member]
        if self.weights is None:
            return rows.take(random.choice(len(rows), size, replace=False), axis=0)
        shuffled = random.permutation(len(rows))
        copies = _copies(self.weights[member][shuffled], size, random.random())
        return rows.take(random.permutation(shuffled.repeat(copies)), axis=0)


def _copies(weights: Floats, total: int, offset: float) -> Ints:
    """Share out copies by weight. Rounding the running sum keeps the errors from adding up."""
    running = weights.cumsum()
    return np.diff((running / running[-1] * total + offset).astype(np.int64), prepend=0)
