"""The rules for `unbiased_matrix`, on which all the evidence for an order rests."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from ordframe.arrays import Floats
from ordframe.lsm import LSM, ROUNDING
from ordframe.testing.check import Inconclusive, Violation, brief, presuming
from ordframe.testing.scoring import classes_for, excusing_offsets, square, surely_differ

_N_DRAWS = 250
# A normal mean strays this many standard errors once in 500 million. Skewed scores need the room.
_SURE_ERRORS = 6
# Between classes that do differ, even a well-corrected ratio keeps some bias.
_HARMLESS_SHARE = 0.3


@excusing_offsets
def follows_the_classes(measure: LSM, a: Floats, b: Floats, c: Floats) -> None:
    classes = [a, b, c]
    if (matrix := _unbiased(measure, classes)) is None or not np.isfinite(matrix).all():
        return  # Detection then does without it.
    again, turned = _unbiased(measure, classes), _unbiased(measure, [b, c, a])
    if again is None or turned is None:
        raise Violation("unbiased_matrix gave a matrix, and then None for the same classes.")
    expectations = {
        "Its diagonal must be 0.": matrix * (1 - np.eye(3)),
        "It must be symmetric.": matrix.T,
        f"A second call gave {brief(again)}.": again,
        f"For [b, c, a] it is {brief(turned)}, which does not follow the classes.": np.roll(
            turned, 1, axis=(0, 1)
        ),
    }
    for (complaint, expected), (i, j) in product(expectations.items(), product(range(3), repeat=2)):
        if surely_differ(measure, matrix[i, j], expected[i, j], (classes[i], classes[j])):
            raise Violation(f"unbiased_matrix([a, b, c]) is {brief(matrix)}. {complaint}")


def ignores_class_sizes(measure: LSM, small: int, large: int, width: int, gap: float) -> None:
    """Draw a small and a large class from each of two populations, and compare the mean scores."""

    def scores(matrix: Callable[[Sequence[Floats]], Floats | None], apart: float) -> Floats:
        return _across_populations(measure, matrix, small, large, width, apart)

    if type(measure).unbiased_matrix is LSM.unbiased_matrix:
        return
    found = scores(lambda classes: _unbiased(measure, classes), gap)
    if len(found) < _N_DRAWS:
        return  # It declines such classes, and the draws that it takes are no fair sample.
    if not np.isfinite(found).all():
        if small > 2 * width and not np.isfinite(found).any():
            raise Violation("unbiased_matrix is not finite for ordinary rows, so it is never used.")
        return
    usual = found[:, 1, 1]
    harmless = _HARMLESS_SHARE * abs(usual.mean()) if gap else ROUNDING * np.abs(found).max()
    for first, second in (0, 0), (0, 1), (1, 0):
        shifts = found[:, first, second] - usual
        if abs(shifts.mean()) > harmless + _SURE_ERRORS * _error(shifts):
            raise Violation(
                f"Over {_N_DRAWS} draws from the same two populations, the mean score is "
                f"{found[:, first, second].mean():.3g} for classes of {(small, large)[first]} and "
                f"{(small, large)[second]} rows, but {usual.mean():.3g} for {large} and {large}.\n"
                "Subtract each class's own sampling error, with ddof=1, and do not clip at 0. "
                "Or remove unbiased_matrix, which is optional."
            )
    if gap and not _rises(found, scores(lambda classes: _unbiased(measure, classes), 0), 2):
        with presuming():
            plain = scores(measure.matrix, gap), scores(measure.matrix, 0)
        if not _rises(*plain, 3 * _SURE_ERRORS):
            raise Inconclusive("the measure does not see a shift between classes")
        raise Violation("Moving classes apart raises their score, but not their unbiased score.")


def _unbiased(measure: LSM, classes: Sequence[Floats]) -> Floats | None:
    matrix = measure.unbiased_matrix([rows.copy() for rows in classes])
    return None if matrix is None else square(matrix, len(classes), "unbiased_matrix")


def _across_populations(
    measure: LSM,
    matrix: Callable[[Sequence[Floats]], Floats | None],
    small: int,
    large: int,
    width: int,
    gap: float,
) -> Floats:
    """Return scores indexed [draw, whether the first class is large, whether the second is]."""
    populations = classes_for(measure, [_N_DRAWS * (small + large)] * 2, width, gap=gap)
    draws = zip(*(np.split(rows, _N_DRAWS) for rows in populations), strict=True)
    matrices = (matrix([a[:small], a[small:], b[:small], b[small:]]) for a, b in draws)
    return np.array([each[:2, 2:] for each in matrices if each is not None]).reshape(-1, 2, 2)


def _rises(apart: Floats, together: Floats, n_errors: float) -> bool:
    high, low = apart[:, 1, 1], together[:, 1, 1]
    return not high.mean() - low.mean() <= n_errors * np.hypot(_error(high), _error(low))


def _error(values: Floats) -> float:
    return float(values.std() / np.sqrt(len(values)))
