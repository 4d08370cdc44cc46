"""A measure and a scaling together: from the rows of the classes to a matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from ordframe.arrays import Floats
from ordframe.detection.class_rows import ClassRows
from ordframe.detection.scaling import SCALES
from ordframe.detection.triples import comparable
from ordframe.errors import UsageError
from ordframe.lsm import LSM, ROUNDING, differ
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
            instance, name = measures.create(measure), measure
        else:
            instance = measure() if isinstance(measure, type) else measure
            name = measures.name_of(type(instance)) or type(instance).__name__
        if not isinstance(instance, LSM):
            raise UsageError(f"measure must be a name or an ordframe.LSM, not {measure!r}.")
        return cls(instance, name, scale if instance.features == "numeric" else "none")

    def matrix(self, by_class: ClassRows) -> Floats:
        """Return the pairwise separability matrix."""
        if self.scale == "none" and not by_class.rows.is_weighted:
            matrix = self.measure.table_matrix(_read_only(by_class.rows.X), by_class.rows.y)
            if matrix is not None:
                return self._checked(matrix, cache(by_class.classes))
        classes = by_class.classes()
        return self._scores(self._scaled(classes, classes))

    def fair_matrix(self, classes: Sequence[Floats], others: Sequence[Floats]) -> Floats:
        """Return scores that favour no class for its size, from rows in random order.

        A small class has a noisy centroid, which makes it look far from everything. A scaling that
        was fitted to the rows it scales has the same effect, so it is fitted to `others`.
        """
        scaled = self._scaled(classes if self.scale == "none" else _fenced(classes, others), others)
        unbiased = self.measure.unbiased_matrix(scaled)
        if unbiased is not None and np.isfinite(unbiased).all():
            return unbiased
        sizes = [len(rows) for rows in scaled]
        size, n_blocks = min(sizes), min(max(sizes) // min(sizes), _MOST_EQUAL_BLOCKS)
        blocks = (
            [_read_only(rows.take(block, axis=0, mode="wrap")) for rows in scaled]
            for block in np.arange(n_blocks * size).reshape(n_blocks, size)
        )
        return np.asarray(np.mean(list(map(self._scores, blocks)), axis=0))

    def crossed_matrix(
        self, first: Sequence[Floats], second: Sequence[Floats], others: Sequence[Floats]
    ) -> Floats:
        """Return fair scores for rows that come in groups, from two samples that share no group.

        Each class of one sample is scored against each of the other. A class's score against itself
        is then pure noise, however its rows hang together, and is subtracted. For centroids that
        leaves the product of the two samples' differences, whose mean is the true squared distance.
        """
        # A measure's own correction needs two rows. It cancels here, so a copy does no harm.
        samples = [rows if len(rows) > 1 else rows.repeat(2, axis=0) for rows in (*first, *second)]
        across = comparable(self.fair_matrix(samples, others))[: len(first), len(first) :]
        noise = across.diagonal()
        return np.asarray((across + across.T - (noise[:, None] + noise)) / 2)

    def _scaled(self, classes: Sequence[Floats], others: Sequence[Floats]) -> list[Floats]:
        scale = SCALES[self.scale](others)
        return [_read_only(scale(rows)) for rows in classes]

    def _scores(self, classes: Sequence[Floats]) -> Floats:
        return self._checked(self.measure.matrix(classes), lambda: classes)

    def _checked(self, matrix: Floats, classes: Callable[[], Sequence[Floats]]) -> Floats:
        """Return the matrix without its rounding errors, and refuse one that breaks an axiom."""
        matrix = np.asarray(matrix, dtype=np.float64)
        lawful = np.fmax(np.fmax(matrix, matrix.T), 0)
        np.fill_diagonal(lawful, 0)
        for i, j in np.argwhere(~np.isclose(matrix, lawful, rtol=ROUNDING, atol=0)):
            if not differ(self.measure, matrix[i, j], lawful[i, j], (classes()[i], classes()[j])):
                continue
            if matrix[i, j] >= 0:
                raise UsageError(
                    f"The matrix of the measure {self.name} must be symmetric (P2), with a zero "
                    "diagonal. Check it with `ordframe verify`."
                )
            raise UsageError(
                f"The measure {self.name} gave the score {matrix[i, j]}, but scores must be "
                "0 or more (P0). Check it with `ordframe verify`, or use another scale."
            )
        return np.asarray(lawful)


def _fenced(classes: Sequence[Floats], others: Sequence[Floats]) -> list[Floats]:
    """Pull in wild values, which would swamp the scores under a scaling that never saw them."""
    seen = np.vstack(others)
    lowest, highest = seen.min(axis=0), seen.max(axis=0)
    span = highest - lowest
    return [np.minimum(np.maximum(rows, lowest - span), highest + span) for rows in classes]


def _read_only(rows: Floats) -> Floats:
    """Keep a measure from changing rows that the next pair, or the user, still needs."""
    view = rows.view()
    view.flags.writeable = False
    return view
