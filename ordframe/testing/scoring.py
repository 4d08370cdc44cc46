"""Ask a measure for scores, and tell its faults from rounding far from zero."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from numbers import Real
from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.detection.method import DEFAULT_SCALE
from ordframe.detection.scaling import SCALES
from ordframe.lsm import LSM, differ
from ordframe.testing.check import Inconclusive, Violation, brief, presuming
from ordframe.testing.landmarks import noisy_classes

_FAR_FROM_ZERO = 100


class FarRounding(Inconclusive):
    """A rule broke on large values, but holds once they are scaled as `detect` scales them."""


def as_number(score: Any, call: str, repair: str) -> float:
    """Return what a plugin gave as a float, unless it is NaN or no number at all."""
    if isinstance(score, np.ndarray):
        score = score[()]  # np.where gives a number as an array of no dimensions.
    if not isinstance(score, Real | np.bool_):
        shown = f"the array {brief(score)}" if isinstance(score, np.ndarray) else repr(score)
        raise Violation(f"{call} is {shown}, which is not a number.")
    if math.isnan(score):
        raise Violation(f"{call} is NaN.\n{repair}".strip())
    return float(score)


def score(measure: LSM, a: Floats, b: Floats) -> float:
    """Return a score, and leave it to the check "never NaN" to report that there is none."""
    with presuming():
        return as_number(measure.separability(a.copy(), b.copy()), "separability", "")


def surely_differ(measure: LSM, first: float, second: float, *pairs: tuple[Floats, Floats]) -> bool:
    """Return whether two scores differ by more than rounding, unless the measure is random."""
    with presuming():
        if not differ(measure, first, second, *pairs):
            return False
    if any(len({score(measure, *pair) for _ in range(3)}) > 1 for pair in pairs):
        raise Inconclusive("the scores are not repeatable")
    return True


def square(matrix: Any, n_classes: int, call: str) -> Floats:
    """Return a matrix as an array, if it has a row and a column for each class."""
    array = np.array(matrix, dtype=np.float64)
    if array.shape != (n_classes, n_classes):
        raise Violation(f"{call} has the shape {array.shape}, for {n_classes} classes.")
    return array


def classes_for(measure: LSM, sizes: Sequence[int], width: int, **options: Any) -> list[Floats]:
    """Return `noisy_classes` of the kind of features that the measure takes."""
    return noisy_classes(sizes, width, n_labels=3 * (measure.features == "nominal"), **options)


def excusing_offsets(test: Callable[..., None]) -> Callable[..., None]:
    """Make a test raise `FarRounding` for a violation that the default scale removes."""

    @wraps(test)
    def lenient(measure: LSM, *classes: Floats, **named: Floats) -> None:
        classes = (*classes, *named.values())
        try:
            test(measure, *classes)
        except Violation as violation:
            if measure.features == "numeric" and _are_far_from_zero(classes):
                # Classes may also lie so far from each other that their spread is lost in rounding.
                for nearer in classes, [rows - rows[0] for rows in classes]:
                    with suppress(Violation):
                        test(measure, *map(SCALES[DEFAULT_SCALE](nearer), nearer))
                        raise FarRounding(str(violation)) from None
            raise

    return lenient


def _are_far_from_zero(classes: Sequence[Floats]) -> bool:
    spread = max(np.ptp(rows, axis=0).max() for rows in classes)
    return bool(np.abs(np.vstack(classes)).max() >= _FAR_FROM_ZERO * min(spread or 1, 1))
