"""Where the classes lie along the order's axis.

Scores are read as squared distances between points. The axis is the direction in which those
points move as their rank rises.
"""

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.detection.evidence import Evidence

_TAIL = 0.025


def positions(matrix: Floats, order: Ints) -> Floats:
    """Return each class's place from 0 to 1, indexed like the matrix."""
    projections = _projections(matrix, order)
    span = np.ptp(projections)
    return (projections - projections.min()) / span if span else np.full(len(matrix), 0.5)


def intervals(places: Floats, evidence: Evidence) -> Floats:
    """Return the range of each place over the resamples, each along the axis of its own order."""
    ranges = np.full((len(places), 2), np.nan)
    if evidence.is_enough:
        own = places[evidence.classes]
        drawn = np.array(list(map(_projections, evidence.matrices, evidence.orders)))
        spreads = drawn.std(axis=1, keepdims=True).clip(np.finfo(np.float64).tiny)
        drawn = np.sort(drawn / spreads * own.std() + own.mean(), axis=0)
        tail = int(len(drawn) * _TAIL)
        ranges[evidence.classes, 0] = np.minimum(drawn[tail], own)
        ranges[evidence.classes, 1] = np.maximum(drawn[-1 - tail], own)
    return ranges


def _projections(matrix: Floats, order: Ints) -> Floats:
    ranks = np.argsort(order) - (len(order) - 1) / 2
    projections: Floats = -matrix @ ranks
    return projections - float(projections.mean())
