"""The summaries of a class that the measures compare."""

from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.parallel import blocks, thread_map

_CELLS_IN_CACHE = 2**15
_CELLS_WORTH_THREADS = 2**20


def centroid_gaps(classes: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Return the squared distances between the centroids, and each class's column variances."""
    is_large = sum(rows.size for rows in classes) > _CELLS_WORTH_THREADS
    moments = thread_map(_moments, classes) if is_large else map(_moments, classes)
    origins, means, variances = map(np.array, zip(*moments, strict=True))
    gaps = np.empty((len(classes), len(classes)))
    for i, (origin, mean) in enumerate(zip(origins, means, strict=True)):
        differences = (origins[i:] - origin) + (means[i:] - mean)
        gaps[i, i:] = gaps[i:, i] = np.einsum("ij,ij->i", differences, differences)
    return gaps, variances


def _moments(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Return a row, the mean offset from that row, and the variance (0 for a single row)."""
    # Offsets from a data row are exact in a constant column, and do not cancel when squared.
    origin = rows[0]
    total, squares = np.zeros((2, len(origin)))
    for block in blocks(len(rows), _CELLS_IN_CACHE // max(len(origin), 1)):
        offsets = rows[block] - origin
        ones = np.ones(len(offsets))
        total += ones @ offsets
        squares += ones @ np.square(offsets, out=offsets)
    mean = total / len(rows)
    return origin, mean, np.maximum(squares - total * mean, 0) / max(len(rows) - 1, 1)


def gaps_over_spreads(gaps: Floats, variances: Floats) -> Floats:
    """Divide each pair's gap by the norms of its two variance vectors. 0/0 is 0."""
    norms = np.hypot.reduce(variances, axis=1, initial=0.0)
    with np.errstate(divide="ignore", over="ignore"):
        return np.divide(gaps, norms[:, None] + norms, out=np.zeros_like(gaps), where=gaps > 0)


def distinct_rows(rows: Floats) -> tuple[Floats, Ints]:
    """Return the distinct rows and their counts, in an order that depends on the values alone."""
    # Adding 0.0 turns -0.0 into 0.0, so that equal rows have equal bytes.
    packed = np.add(rows, 0.0, order="C").view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    distinct, counts = np.unique(packed, return_counts=True)
    return distinct.view(np.float64).reshape(len(distinct), -1), counts
