"""Triples of classes, which the definition and the total violation are both made of.

Every function takes a matrix whose rows and columns are already in the order in question.
"""

from functools import lru_cache

import numpy as np

from ordframe.arrays import Floats, Ints

TIE = 1e-9
"""Scores within this relative distance are equal."""


def comparable(matrix: Floats) -> Floats:
    """Return the matrix with ties made exact, and infinity as one value above all the others."""
    values, places = np.unique(matrix, return_inverse=True)
    highest = values[np.isfinite(values)][-1]
    values[np.isinf(values)] = 2 * highest if highest > 0 else 1
    is_new = np.append(True, np.diff(values) > TIE * np.abs(values[1:]))
    return np.asarray(values[is_new][np.cumsum(is_new) - 1][places])


def reordered(matrix: Floats, order: Ints) -> Floats:
    """Return the rows and columns that the order names, in that order."""
    return matrix[..., order[:, None], order]


@lru_cache(maxsize=4)
def triples(n_classes: int) -> tuple[Ints, Ints, Ints]:
    """Return the positions of every triple: first < middle < last."""
    before = np.less.outer(np.arange(n_classes), np.arange(n_classes))
    first, middle, last = np.nonzero(before[:, :, None] & before)
    return first, middle, last


def excesses(matrix: Floats) -> Floats:
    """Return, in two rows, how far each triple's two inner scores lie above its outer score."""
    first, middle, last = triples(len(matrix))
    return np.array([matrix[first, middle], matrix[middle, last]]) - matrix[first, last]


def violations(matrix: Floats) -> Floats:
    """Return each triple's part of the total violation."""
    return np.asarray(np.maximum(excesses(matrix), 0).sum(axis=0))


def violations_around(matrix: Floats) -> Floats:
    """Return the violation of any three classes in a row, indexed [middle, first, last]."""
    one_side = np.maximum(matrix[:, :, None] - matrix, 0)
    return one_side + one_side.transpose(0, 2, 1)


def steps(matrix: Floats) -> Floats:
    """Return every rise on the way out from the diagonal, of one matrix or of each in a stack.

    All are above 0 just when every triple is strictly in order.
    """
    first, last = np.triu_indices(matrix.shape[-1], 2)
    inner = np.maximum(matrix[..., first, last - 1], matrix[..., first + 1, last])
    return np.asarray(matrix[..., first, last] - inner)


def violation_share(matrix: Floats) -> float:
    """Return the total violation over the sum of all the differences that the triples compare."""
    differences = np.abs(excesses(matrix)).sum()
    return float(violations(matrix).sum() / differences) if differences else 0.0
