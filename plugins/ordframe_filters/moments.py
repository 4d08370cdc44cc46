"""A column's weighted mean and deviation, in the arithmetic that gives Weka's last bit.

That bit decides on which side of a tree's threshold a value falls, if it lies midway between two
training values.
"""

import math

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.weights import with_mean_one

_MOST_ROWS_ONE_BY_ONE = 100_000


def mean_of(values: Floats, weights: Floats) -> float:
    """Return the mean of the finite values, or 0 if there are none."""
    values, weights, unit = _known(values, weights)
    return _mean(values, weights) * unit


def mean_and_deviation(values: Floats, weights: Floats) -> tuple[float, float]:
    """Return the mean and the sample deviation, by West's (1979) updating formula."""
    values, weights, unit = _known(values, weights)
    mean = _mean(values, weights) * unit
    if len(values) < 2:
        return mean, 0.0
    if weights.sum() <= 1:  # As counts, they would leave no degree of freedom.
        weights = with_mean_one(weights, weights > 0)
    totals = weights.cumsum()
    means = _running_means(values, weights, totals)
    squares = weights[1:] * (values[1:] - means[:-1]) * (values[1:] - means[1:])
    return mean, math.sqrt(max(squares.cumsum()[-1], 0) / (totals[-1] - 1)) * unit


def _known(values: Floats, weights: Floats) -> tuple[Floats, Floats, float]:
    """Return the values that count, their weights, and the unit that they are now in.

    The unit keeps squares from overflowing. As a power of two, it changes no digit.
    """
    is_known = np.isfinite(values) & (weights > 0)
    if not is_known.all():
        values, weights = values[is_known], weights[is_known]
    unit = math.ldexp(0.5, math.frexp(np.abs(values).max(initial=0))[1])
    return values / unit, weights, unit


def _mean(values: Floats, weights: Floats) -> float:
    if not len(values):
        return 0.0
    mean = (values * weights).cumsum()[-1] / weights.cumsum()[-1]  # `sum` would add in pairs.
    return float(mean.clip(values.min(), values.max()))  # A constant column must stay constant.


def _running_means(values: Floats, weights: Floats, totals: Floats) -> Floats:
    """Return the mean of the rows up to each one."""
    if len(values) > _MOST_ROWS_ONE_BY_ONE:  # Far quicker, but it rounds otherwise than Weka.
        return np.asarray(values[0] + (weights * (values - values[0])).cumsum() / totals)
    mean, means = float(values[0]), []
    for value, weight, total in zip(
        values.tolist(), weights.tolist(), totals.tolist(), strict=True
    ):
        mean += weight * (value - mean) / total
        means.append(mean)
    return np.array(means)
