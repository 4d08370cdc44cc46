"""Figures for each fold, for a metric that makes sense only over the rows of a whole run.

A small fold may hold one class, where kappa is 1 and a correlation 0 whatever the model does. So
the run is scored as a whole, and then without each fold in turn. That gives Tukey's pseudo-values:
their mean is the run's score, and they vary as the folds' scores would if the metric were a mean.
"""

from collections.abc import Callable

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.metric import Metric, Predictions


def from_totals(totals: Floats, score: Callable[[Floats], Floats]) -> Floats:
    """Return one run's figures, given what each fold adds to the sums that decide the score."""
    has_rows = np.asarray(totals.reshape(len(totals), -1).any(axis=1))
    own, nothing = totals[has_rows], np.zeros_like(totals[:1])
    # Subtracting a fold from the whole could leave a rounding error in place of an empty cell.
    before = np.concatenate([nothing, own.cumsum(axis=0)])
    after = np.concatenate([own[::-1].cumsum(axis=0)[::-1], nothing])
    whole = float(score(before[-1:])[0])
    return _pseudo_values(whole, score(before[:-1] + after[1:]), has_rows)


def from_roots(scores: Floats, weights: Floats, power: int) -> Floats:
    """Return one run's figures, given each fold's weight and the root of its mean over rows."""
    totals = np.column_stack([weights * np.nan_to_num(scores) ** power, weights])
    return from_totals(totals, lambda sums: (sums[:, 0] / sums[:, 1]) ** (1 / power))


def from_predictions(rows: Predictions, sizes: Ints, metric: Metric) -> Floats:
    """Return one run's figures, given its scored rows and how many of them each fold has."""
    folds = np.arange(len(sizes)).repeat(sizes)
    without = [metric.score(rows[folds != fold]) for fold in np.flatnonzero(sizes)]
    return _pseudo_values(metric.score(rows), np.array(without, dtype=float), sizes > 0)


def _pseudo_values(whole: float, without: Floats, has_rows: Bools) -> Floats:
    figures, is_known = np.full(len(has_rows), np.nan), np.isfinite(without)
    centre = without[is_known].mean() if is_known.any() else 0.0
    figures[has_rows] = whole + (len(without) - 1) * np.where(is_known, centre - without, 0)
    return figures
