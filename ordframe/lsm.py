"""The interface of a level of separability measure, and how much rounding its scores may carry."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import ClassVar, Literal

import numpy as np

from ordframe.arrays import Floats, Ints

ROUNDING = 1e-6
"""Two scores this close, relative to their size, are the same to `detect` and to `verify`."""
# Each square root of a sum that should be 0 halves the digits: 1e-16, then 1e-8, then 1e-4.
_MOST_ROUNDING = 1e-3
_NUDGES = 1 + 1e-10 * np.sqrt(np.arange(2, 18))


class LSM(ABC):
    """A level of separability measure: a score for how well two classes separate.

    Write `separability`. It must be deterministic, not constant, and satisfy:

    - P0: it is never negative (infinity is allowed);
    - P1: two classes made of the same points score no more than any other pair;
    - P2: swapping the two classes changes nothing.

    The other methods are optional, and buy speed or sharper evidence.
    """

    features: ClassVar[Literal["numeric", "nominal"]] = "numeric"
    """What the rows hold: scaled numbers, or the codes 0, 1, 2... of labels. Never NaN."""

    rows_per_resample: ClassVar[int] = 2_000
    """About the most rows that one resample scores. Raise it for a measure that is cheap."""

    @abstractmethod
    def separability(self, a: Floats, b: Floats) -> float:
        """Score two classes, each a read-only 2-D array of at least one row."""

    def matrix(self, classes: Sequence[Floats]) -> Floats:
        """Return the score of every pair of classes, with a zero diagonal.

        Override this to share work between the pairs.
        """
        scores = np.zeros((len(classes), len(classes)))
        for i, j in combinations(range(len(classes)), 2):
            scores[i, j] = scores[j, i] = self.separability(classes[i], classes[j])
        return scores

    def table_matrix(self, X: Floats, y: Ints) -> Floats | None:
        """Return the same matrix straight from a table whose classes are 0, 1, 2...

        Without this the rows are first sorted into classes, which can cost more than the measure.
        """
        return None

    def unbiased_matrix(self, classes: Sequence[Floats]) -> Floats | None:
        """Return a matrix whose expected value does not depend on the sizes of the classes.

        It is symmetric with a zero diagonal, and its scores may be negative. Each class has at
        least two rows. Without this, resamples cut all classes to one size, which is sound for any
        measure but needs more data to be sure.
        """
        return None


def differ(measure: LSM, first: float, second: float, *pairs: tuple[Floats, Floats]) -> bool:
    """Return whether two scores of these pairs of classes are further apart than by rounding."""
    if first == second or not math.isfinite(first - second):
        return first != second
    gap, size = abs(first - second), max(abs(first), abs(second))
    if gap > ROUNDING * size:
        # A score near 0 is often a difference of larger terms, and carries their rounding error.
        size = max(size, *(_usual_score(measure, *pair) for pair in pairs))
    if gap <= ROUNDING * size:
        return False
    return gap > _MOST_ROUNDING * size or not any(_wavers(measure, *pair, gap) for pair in pairs)


def _usual_score(measure: LSM, a: Floats, b: Floats) -> float:
    """Return the size of the score of two overlapping classes with the spread of these."""
    low, high = np.tile([[[0.0], [0], [1], [0], [1]], [[1], [1], [0], [1], [1]]], a.shape[1])
    pairs = [(low, high)]
    if measure.features == "numeric":
        unit = max(np.ptp(np.vstack([a, b]), axis=0).max(), 1)
        # The second pair is for a measure that cannot score columns that repeat each other.
        pairs = [(low * unit, (high + 0.25) * unit), (a.copy(), b + unit / 4)]
    for pair in pairs:
        with suppress(Exception):  # These rows are not the user's, so a fault on them is no news.
            if math.isfinite(score := measure.separability(*pair)):
                return abs(score)
    return 1


def _wavers(measure: LSM, a: Floats, b: Floats, gap: float) -> bool:
    """Return whether a change in the last digits of the rows moves their score by about the gap."""
    if measure.features != "numeric":
        return False
    score = measure.separability(a.copy(), b.copy())
    return any(abs(measure.separability(a * by, b * by) - score) > gap / 16 for by in _NUDGES)
