"""The interface that every level of separability measure implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations
from typing import ClassVar, Literal

import numpy as np

from ordframe.arrays import Floats, Ints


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

        Each class has at least two rows, and scores may be negative. Without this, resamples cut
        all classes to one size, which is sound for any measure but needs more data to be sure.
        """
        return None
