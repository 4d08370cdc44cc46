"""Scalings that free the scores from the units of the columns.

Each learns from the rows of every class, and returns a function that scales any rows. The unit is
the spread within the classes: the total spread would shrink the very columns that separate them,
and bend equidistant classes into an order.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ordframe.arrays import Floats, extremes

Scaler = Callable[[Floats], Floats]

# The spread of a column that the class alone decides, as a share of its total spread.
_LEAST_SPREAD = 1e-3
_LEAST_SHRINKAGE = 1e-3


def _unscaled(classes: Sequence[Floats]) -> Scaler:
    return lambda rows: rows


def _standardiser(classes: Sequence[Floats]) -> Scaler:
    origin, factors, _ = _standardised_residuals(classes)
    return lambda rows: (rows - origin) * factors


def _whitener(classes: Sequence[Floats]) -> Scaler:
    """Standardise, then undo the shrunk correlation within the classes, without rotating."""
    origin, factors, residuals = _standardised_residuals(classes)
    n_rows, n_columns = residuals.shape
    is_wide = n_columns > n_rows
    # Both products have the covariance's eigenvalues, and the smaller is far cheaper.
    product = residuals @ residuals.T if is_wide else residuals.T @ residuals
    variances, vectors = np.linalg.eigh(product / n_rows)
    variances = np.maximum(variances, 0)
    shrinkage = _ledoit_wolf(residuals, variances)
    floor, spreads = np.sqrt(shrinkage), np.sqrt((1 - shrinkage) * variances + shrinkage)
    if not is_wide:
        transform = factors[:, None] * (vectors / spreads) @ vectors.T
        return lambda rows: (rows - origin) @ transform

    axes = vectors.T @ residuals
    # This is (1 / floor - 1 / spread) over each axis's squared length, which may be 0.
    cuts = (1 - shrinkage) / (n_rows * floor * spreads * (floor + spreads))

    def whiten(rows: Floats) -> Floats:
        standard = (rows - origin) * factors
        return np.asarray(standard / floor - (standard @ axes.T * cuts) @ axes)

    return whiten


def _standardised_residuals(classes: Sequence[Floats]) -> tuple[Floats, Floats, Floats]:
    """Return an origin, each column's factor, and the rows' scaled offsets from their centroids."""
    origin = classes[0][0]
    residuals = np.vstack(classes)
    residuals -= origin
    # Squares of very large or very small units would leave the range of floats.
    peaks = _reciprocal(np.abs(extremes(residuals)).max(axis=0))
    residuals *= peaks
    sizes = np.array([len(rows) for rows in classes])
    parts = np.split(residuals, sizes.cumsum()[:-1])
    centroids = np.array([np.ones(len(part)) @ part for part in parts]) / sizes[:, None]
    for part, centroid in zip(parts, centroids, strict=True):
        part -= centroid
    shares = sizes / sizes.sum()
    within = np.einsum("ij,ij->j", residuals, residuals) / len(residuals)
    between = shares @ np.square(centroids - shares @ centroids)
    factors = _reciprocal(np.sqrt(np.maximum(within, _LEAST_SPREAD**2 * (within + between))))
    residuals *= factors
    return origin, peaks * factors, residuals


def _ledoit_wolf(residuals: Floats, variances: Floats) -> float:
    """Return how far to shrink the correlation matrix, of these eigenvalues, to the identity."""
    squared_norm = variances @ variances
    squared_lengths = np.einsum("ij,ij->i", residuals, residuals)
    error = (np.square(squared_lengths).mean() - squared_norm) / len(residuals)
    # The trace stands for the number of columns, so that constant ones change nothing.
    distance = squared_norm - variances.sum()
    return max(float(error / distance), _LEAST_SHRINKAGE) if distance > max(error, 0) else 1.0


def _reciprocal(values: Floats) -> Floats:
    """Return 1 / values, and 0 for a constant column."""
    is_varying = values >= np.finfo(np.float64).tiny
    return np.divide(1, values, out=np.zeros_like(values), where=is_varying)


SCALES: dict[str, Callable[[Sequence[Floats]], Scaler]] = {
    "none": _unscaled,
    "standard": _standardiser,
    "whiten": _whitener,
}
