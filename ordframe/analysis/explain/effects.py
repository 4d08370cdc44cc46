"""How the class probabilities move along one column, and the word for that shape."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ordframe.analysis.explain.importance import HeldOut
from ordframe.arrays import Floats
from ordframe.data import Attribute
from ordframe.data.dates import to_datetime

Direction = Literal["up", "down", "U-shaped", "peaked", "mixed", "by label", "unknown", "unclear"]

_QUANTILES = np.linspace(0.025, 0.975, 13)
_MOST_LABELS = 12
# As a share of the whole rise and fall, the least turn that is more than a wiggle.
_LEAST_TURN = 0.25
# As a share of the largest change in a probability, the least change in the mean rank.
_LEAST_SHIFT = 0.25
_SHAPES: dict[tuple[int, ...], Direction] = {
    (1,): "up",
    (-1,): "down",
    (-1, 1): "U-shaped",
    (1, -1): "peaked",
}


@dataclass(frozen=True, eq=False)
class Effect:
    """The mean probabilities if every row had each of some values in one column."""

    column: Attribute
    values: Floats
    """Numbers, or the codes of the commonest labels, in rising order."""
    probabilities: Floats
    """Indexed [value, class]."""

    @classmethod
    def of(cls, held_out: HeldOut, position: int) -> Self:
        rows = held_out.study.rows
        values = _typical_values(rows.X[:, position], rows.features[position])
        trials = np.broadcast_to(values[:, None, None], (len(values), len(held_out.rows), 1))
        found = held_out.probabilities_with([position], trials)
        return cls(rows.features[position], values, np.average(found, 1, held_out.weights))

    @property
    def labels(self) -> list[str] | list[float]:
        """The values as the user knows them."""
        if self.column.type == "date":
            return [f"{to_datetime(each):%Y-%m-%d}" for each in self.values]
        labels = self.column.labels
        return [labels[int(each)] for each in self.values] if labels else self.values.tolist()

    @property
    def mean_ranks(self) -> Floats:
        return self.probabilities @ np.arange(self.probabilities.shape[1])

    @property
    def has_scale(self) -> bool:
        """Whether one value is higher than another."""
        return not self.column.labels or self.column.is_ranked

    def direction(self, *, is_declared: bool) -> Direction:
        """Say how the class moves as the values rise. Only a declared order has a high end."""
        if not self.has_scale:
            return "by label"
        if not is_declared:
            return "unknown"
        whole = float(np.ptp(self.mean_ranks))
        if whole <= _LEAST_SHIFT * np.ptp(self.probabilities, axis=0).max():
            return "mixed"
        return _SHAPES.get(_runs(self.mean_ranks, _LEAST_TURN * whole), "mixed")


def _typical_values(column: Floats, attribute: Attribute) -> Floats:
    known = column[np.isfinite(column)]
    values, counts = np.unique(known, return_counts=True)
    if attribute.labels or len(values) <= _MOST_LABELS:
        return np.sort(values[np.argsort(-counts, kind="stable")[:_MOST_LABELS]])
    # A column that is mostly 0 is told apart by its other values.
    spread = known if counts.max() < len(known) / 2 else values
    quantiles = np.quantile(spread, _QUANTILES, method="nearest")
    return np.unique(np.append(quantiles, np.quantile(known, 0.5, method="nearest")))


def _runs(heights: Floats, least: float) -> tuple[int, ...]:
    """Return 1 for each climb and -1 for each descent that covers at least this much."""
    runs: list[int] = []
    lowest = highest = heights[0]  # Since the last turn.
    for height in heights:
        lowest, highest = min(lowest, height), max(highest, height)
        for way, covered in ((1, height - lowest), (-1, highest - height)):
            if covered >= least and runs[-1:] != [way]:
                runs.append(way)
                lowest = highest = height
                break
    return tuple(runs)
