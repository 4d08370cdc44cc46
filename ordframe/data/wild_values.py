"""Values so far from the rest of their column that they would decide any mean or variance.

A value is wild if a wide empty gap parts it from the others. Distance alone would not do, since a
skewed column has a long tail of sound values.
"""

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, extremes
from ordframe.runtime.threads import blocks

# A gap is wide if it is this many times the stretch of the values before it.
_WIDE_GAP = 3
# Among fewer values than this, wide gaps come by chance.
_FEW_VALUES = 20
_MOST_WILD_IN_COLUMN = 1 / 5
_MOST_WILD_IN_CLASS = 1 / 4
_ROWS_IN_GLANCE = 512
_CELLS_AT_ONCE = 2**16


def tamed(X: Floats, y: Ints, n_labels: Ints) -> Floats:
    """Return the rows with each wild number moved to the nearest sound value of its class.

    Without wild numbers the result is `X` itself. Missing and infinite values stay as they are.
    """
    with np.errstate(all="ignore"):
        suspects = np.flatnonzero(_may_be_wild(X) & (n_labels == 0))
        if not len(suspects):
            return X
        ranges = np.vstack(
            [
                np.transpose(_sound_range(_finite(X[:, suspects[some]]), y))
                for some in blocks(len(suspects), max(_CELLS_AT_ONCE // len(X), 1))
            ]
        )
    has_wild = np.isfinite(ranges).any(axis=1)
    result = X.copy() if has_wild.any() else X
    for column, (low, high) in zip(suspects[has_wild], ranges[has_wild], strict=True):
        values = result[:, column]
        is_finite = np.isfinite(values)
        is_wild = is_finite & ((values < low) | (values > high))
        for code in np.unique(y[is_wild]):
            sound, rows = values[is_finite & ~is_wild & (y == code)], is_wild & (y == code)
            limits = (sound.min(), sound.max()) if len(sound) else (low, high)
            values[rows] = values[rows].clip(*limits)
    return result


def _may_be_wild(X: Floats) -> Bools:
    """Rule out most columns cheaply, by a laxer test. A long table's gaps lie within a sample's."""
    is_long = len(X) > _ROWS_IN_GLANCE
    if is_long:
        drawn = np.random.default_rng(0).integers(len(X), size=_ROWS_IN_GLANCE)
        X = np.vstack([X[drawn], extremes(X)])
    ordered = np.sort(X, axis=0) / 8  # So that nothing overflows.
    third = len(ordered) // 3
    may_be_wild = ~(np.isfinite(ordered[0]) & np.isfinite(ordered[-1]))
    for side in (ordered, -ordered[::-1]):
        before, after = side[-third - 1 : -1], side[len(side) - third :]
        is_wide = after - before > _WIDE_GAP * (before - side[third])
        # The step from the least value is never wide, but in a sample it may hide other values.
        may_be_wild |= (is_wide & (is_long | (before > side[0]))).any(axis=0)
    return np.asarray(may_be_wild)


def _sound_range(X: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Return each column's last sound value at each end, or an infinity where none is wild."""
    ordered = np.sort(X, axis=0)
    n_known = np.count_nonzero(~np.isnan(ordered), axis=0)
    # In a sparse column, only the values that are not the usual one show how far is far.
    n_telling = n_known - np.count_nonzero(ordered == _at(ordered, n_known // 2), axis=0)
    low, high = _trimmed(ordered, n_known, (n_telling * _MOST_WILD_IN_COLUMN).astype(np.int64))
    least_gap = _WIDE_GAP + np.square(_FEW_VALUES / n_telling)

    def ends() -> tuple[Floats, Floats]:
        below = -_before_wide_gap(-ordered[::-1], -high, -low, least_gap)
        return below, _before_wide_gap(ordered, low, high, least_gap)

    if np.isinf(found := ends()).all():
        return found
    # A class may lie far from the others, however small it is.
    for code in np.unique(y):
        own = np.sort(X[y == code], axis=0)
        n_own = np.count_nonzero(~np.isnan(own), axis=0)
        n_cut = np.maximum((n_own * _MOST_WILD_IN_CLASS).astype(np.int64), n_own > 1)
        own_low, own_high = _trimmed(own, n_own, n_cut)
        low, high = np.fmin(low, own_low), np.fmax(high, own_high)
    return ends()


def _before_wide_gap(ordered: Floats, low: Floats, high: Floats, least_gap: Floats) -> Floats:
    """Go up from the core, `low` to `high`, and return the value before the first wide gap."""
    stretches = ordered[:-1] / 2 - low / 2
    # The longer the tail is already, the wider the gaps that it may have.
    factors = np.maximum(least_gap, stretches / (high / 2 - low / 2))
    is_wide = (ordered[1:] / 2 - ordered[:-1] / 2 > factors * stretches) & (ordered[:-1] >= high)
    return np.asarray(ordered[:-1].min(axis=0, where=is_wide, initial=np.inf))


def _trimmed(ordered: Floats, n_known: Ints, n_cut: Ints) -> tuple[Floats, Floats]:
    return _at(ordered, n_cut), _at(ordered, n_known - 1 - n_cut)


def _at(ordered: Floats, places: Ints) -> Floats:
    return ordered[places, np.arange(ordered.shape[1])]


def _finite(X: Floats) -> Floats:
    return np.where(np.isinf(X), np.nan, X)
