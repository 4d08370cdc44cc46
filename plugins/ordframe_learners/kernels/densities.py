"""The probability of a bin of width 1, under a normal curve or a mixture of them."""

import math

from ordframe.arrays import Floats
from ordframe.compiled import lean_routine
from ordframe_learners.kernels.counts import total

_ROOT_HALF = math.sqrt(0.5)
_DENSITY_AT_MEAN = 1 / math.sqrt(2 * math.pi)
_NEGLIGIBLE_SHARE = 0.01


@lean_routine
def bin_probability(offset: float, deviation: float) -> float:
    """Return the probability of the bin centred `offset` from the mean, accurate in both tails."""
    width = 1 / deviation
    z = abs(offset) * width
    if width * (z + 1) < 0.02:
        # For so narrow a bin the series is good to 1e-9, and several times as fast.
        return (
            _DENSITY_AT_MEAN * math.exp(-z * z / 2) * width * (1 + width * width * (z * z - 1) / 24)
        )
    return (math.erfc((z - width / 2) * _ROOT_HALF) - math.erfc((z + width / 2) * _ROOT_HALF)) / 2


@lean_routine
def kernel_bin_probability(value: float, centres: Floats, masses: Floats, width: float) -> float:
    """Sum the kernels upward from `value` and then downward, each way until the rest is slight."""
    above = 0
    while above < len(centres) and centres[above] < value:
        above += 1
    weight = total(masses)
    result = visited = 0.0
    for start, stop, direction in ((above, len(centres), 1), (above - 1, -1, -1)):
        for point in range(start, stop, direction):
            term = bin_probability(centres[point] - value, width)
            result += term * masses[point]
            visited += masses[point]
            if term * (weight - visited) < _NEGLIGIBLE_SHARE * result:
                break
    return result / weight
