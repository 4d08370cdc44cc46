"""Row weights. Learners count them as rows, so weights that are only ratios must be scaled."""

import numpy as np
from numpy.typing import ArrayLike

from ordframe.arrays import LARGEST_EXACT, Bools, Floats
from ordframe.errors import DataError

_LEAST_WEIGHT = 1e-300


def could_be_counts(weights: Floats) -> bool:
    """Whether weights could be numbers of rows. Those that sum to 1 do not mean one row in all."""
    given = weights[weights > 0]
    return bool(given.max(initial=0) <= LARGEST_EXACT and given.sum() >= len(given))


def checked_weights(given: ArrayLike, n_rows: int) -> Floats:
    """Return a weight for each row, from a list of them or from one for all."""
    weights = np.array(given, dtype=np.float64)
    weights = weights if weights.ndim else np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise DataError(
            f"The weights have the shape {weights.shape}, and there are {n_rows:,} rows. "
            "Give one weight per row."
        )
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise DataError(
            f"the weight of row {bad[0] + 1} is not a number from 0 up. It cannot be negative, "
            "infinite or NaN."
        )
    return weights


def with_mean_one(weights: Floats, is_usable: Bools) -> Floats:
    """Scale weights so that they add up to the number of usable rows."""
    if not is_usable.any():
        return weights
    relative = np.where(is_usable, weights, 0) / weights[is_usable].max()  # Equal ones become 1.
    # No row may lose all of its weight, or it would count as absent.
    least = np.minimum(weights, _LEAST_WEIGHT)
    return np.asarray(np.maximum(relative / relative[is_usable].mean(), least))
