"""A last correction, for columns that favour particular classes and not a side of the order.

In a survey, some people choose the extreme answers and others the middle one. No single score can
say that, so such a column gets a slope of its own for each class.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints

_FARTHEST_DEVIATION = 4.0
_LEAST_EVIDENCE = 2.5  # In standard deviations of a chi-squared statistic.
_MOST_COLUMNS = 100
_MOST_EXPONENT = 3.0


@dataclass(frozen=True, eq=False)
class Tilt:
    """Multiplies each class's probability by the exponential of a linear function."""

    columns: Ints
    means: Floats
    slopes: Floats
    """Indexed [column, class]."""

    @classmethod
    def learn(cls, rows: Floats, y: Ints, weights: Floats, held_out: Floats) -> Self:
        """Fit what the `held_out` probabilities miss, in columns where that is beyond chance."""
        values = _tamed(rows)
        means = values.mean(axis=0) if len(rows) else np.zeros(rows.shape[1])
        values -= means
        # Unequal weights give less evidence than their sum suggests.
        weights = (weights * weights.sum() / (weights @ weights or 1))[:, np.newaxis]
        misses = weights * ((y[:, np.newaxis] == np.arange(held_out.shape[1])) - held_out)
        freedom = max(len(np.unique(y)) - 1, 1)
        # Each class is fitted alone, so the factor allows for the others moving the opposite way.
        bends = weights * held_out * (1 - held_out) * (1 + 1 / freedom)
        pulls, information = values.T @ misses, (values**2).T @ bends + 1
        statistics = (pulls**2 / information).sum(axis=1)
        excess = (statistics - _LEAST_EVIDENCE * np.sqrt(2 * freedom)) / freedom - 1
        columns = np.argsort(-excess, kind="stable")[: min((excess > 0).sum(), _MOST_COLUMNS)]
        # The evidence beyond chance estimates how large a column's slopes are, and so their prior.
        penalties = np.diag(information[columns].mean(axis=1) / excess[columns])
        chosen = values[:, columns]
        slopes = [
            np.linalg.solve((chosen.T * bend) @ chosen + penalties, pull)
            for bend, pull in zip(bends.T, pulls[columns].T, strict=True)
        ]
        return cls(columns, means[columns], np.transpose(slopes))

    def applied(self, rows: Floats, probabilities: Floats) -> Floats:
        if not len(self.columns):
            return probabilities
        exponents = (_tamed(rows[:, self.columns]) - self.means) @ self.slopes
        tilted = probabilities * np.exp(exponents.clip(-_MOST_EXPONENT, _MOST_EXPONENT))
        return np.asarray(tilted / tilted.sum(axis=1, keepdims=True))


def _tamed(rows: Floats) -> Floats:
    return rows.clip(-_FARTHEST_DEVIATION, _FARTHEST_DEVIATION)
