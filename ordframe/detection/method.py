"""A measure and a scaling together: from the rows of the classes to a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats
from ordframe.detection.scaling import SCALES
from ordframe.detection.triples import TIE
from ordframe.errors import UsageError
from ordframe.lsm import LSM
from ordframe.parameters import check_choice
from ordframe.registry import measures

DEFAULT_MEASURE = "centroid"
DEFAULT_SCALE = "whiten"

_MOST_EQUAL_BLOCKS = 8


@dataclass(frozen=True)
class Method:
    """How to score the classes."""

    measure: LSM
    name: str
    scale: str

    @classmethod
    def of(cls, measure: str | LSM | type[LSM], scale: str) -> Self:
        """Check the user's choices. Nominal features have no units, and are never scaled."""
        check_choice("scale", scale, SCALES)
        if isinstance(measure, str):
            name, measure = measure, measures.create(measure)
        else:
            kind = measure if isinstance(measure, type) else type(measure)
            if flaw := measures.flaw_in(kind):
                raise UsageError(f"A measure that is not given by name {flaw}.")
            name = measures.name_of(kind) or kind.__name__
        instance = measure if isinstance(measure, LSM) else measure()
        return cls(instance, name, scale if instance.features == "numeric" else "none")

    def matrix(self, classes: Sequence[Floats]) -> Floats:
        """Return the pairwise separability matrix."""
        return self._checked_matrix(self._scaled(classes, classes))

    def fair_matrix(self, classes: Sequence[Floats], others: Sequence[Floats]) -> Floats:
        """Return scores that favour no class for its size, from rows in random order.

        A small class has a noisy centroid, which makes it look far from everything. A scaling that
        was fitted to the rows it scales has the same effect, so it is fitted to `others`.
        """
        scaled = self._scaled(classes, others)
        unbiased = self.measure.unbiased_matrix(scaled)
        if unbiased is not None:
            return unbiased
        sizes = [len(rows) for rows in scaled]
        size, n_blocks = min(sizes), min(max(sizes) // min(sizes), _MOST_EQUAL_BLOCKS)
        matrices = [
            self._checked_matrix([rows.take(block, axis=0, mode="wrap") for rows in scaled])
            for block in np.arange(n_blocks * size).reshape(n_blocks, size)
        ]
        return np.asarray(np.mean(matrices, axis=0))

    def _scaled(self, classes: Sequence[Floats], others: Sequence[Floats]) -> list[Floats]:
        return list(map(SCALES[self.scale](others), classes))

    def _checked_matrix(self, classes: Sequence[Floats]) -> Floats:
        for rows in classes:
            rows.flags.writeable = False
        matrix = np.asarray(self.measure.matrix(classes), dtype=np.float64)
        if not (matrix >= 0).all():
            raise UsageError(
                f"The measure {self.name} gave the score {matrix[~(matrix >= 0)][0]}, but scores "
                "must be 0 or more (P0). Check it with `ordframe verify`, or use another scale."
            )
        if matrix.diagonal().any() or not _is_symmetric(matrix):
            raise UsageError(
                f"The matrix of the measure {self.name} must be symmetric (P2), with a zero "
                "diagonal. Check it with `ordframe verify`."
            )
        return np.maximum(matrix, matrix.T)


def _is_symmetric(matrix: Floats) -> bool:
    return bool((matrix * (1 - TIE) <= matrix.T).all())
