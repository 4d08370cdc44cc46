"""A measure that needs nothing but ranks, and so does not depend on units."""

import numpy as np

import ordframe as of
from ordframe.arrays import Floats


class KolmogorovDistance(of.LSM):
    """The largest gap between the classes' distribution functions, averaged over the columns."""

    def separability(self, a: Floats, b: Floats) -> float:
        return float(np.mean([_largest_gap(*columns) for columns in zip(a.T, b.T, strict=True)]))


def _largest_gap(first: Floats, second: Floats) -> float:
    steps = np.concatenate([first, second])
    return float(np.abs(_share_up_to(steps, first) - _share_up_to(steps, second)).max())


def _share_up_to(steps: Floats, values: Floats) -> Floats:
    return np.searchsorted(np.sort(values), steps, side="right") / len(values)
