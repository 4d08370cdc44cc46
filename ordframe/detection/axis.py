"""Where the classes lie along the axis of their order, and which features follow it.

Scores are read as squared distances between points. The axis is the direction in which those
points move as their rank rises.
"""

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data.observations import Observations
from ordframe.detection.evidence import Evidence
from ordframe.detection.result import FeatureTrend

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
    # Only the proportions matter, and the squares of huge scores would overflow.
    projections: Floats = -np.ldexp(matrix, -np.frexp(np.abs(matrix).max())[1]) @ ranks
    return projections - float(projections.mean())


_MOST_ROWS = 10_000
_TINY = np.finfo(np.float64).tiny


def trends(rows: Observations, order: Ints, are_labels: bool) -> list[FeatureTrend]:
    """Correlate each column with the rank of the class, on a fixed sample of a large table."""
    n_drawn = min(len(rows), _MOST_ROWS)
    drawn = rows.take(np.random.default_rng(0).choice(len(rows), n_drawn, replace=False))
    columns, weights = drawn.X, drawn.weights
    ranks = np.argsort(order)[drawn.y].astype(np.float64)
    if are_labels:
        columns = np.column_stack([_label_means(codes, ranks, weights) for codes in columns.T])
    shares = weights / weights.sum()
    correlations = shares * _z_scores(ranks[:, None], shares)[:, 0] @ _z_scores(columns, shares)
    strongest = np.argsort(-np.abs(correlations), kind="stable")
    return [
        FeatureTrend(rows.features[column].name, float(correlations[column]))
        for column in strongest
    ]


def _label_means(codes: Floats, ranks: Floats, weights: Floats) -> Floats:
    """Return the mean rank of each row's label, whose correlation is the correlation ratio."""
    labels = codes.astype(np.int64)
    totals = np.bincount(labels, weights * ranks)
    return np.asarray(totals[labels] / np.bincount(labels, weights)[labels])


def _z_scores(columns: Floats, shares: Floats) -> Floats:
    centred = columns - columns[0]
    centred /= np.abs(centred).max(axis=0).clip(_TINY)
    centred -= shares @ centred
    return np.asarray(centred / np.sqrt(shares @ np.square(centred)).clip(_TINY))
