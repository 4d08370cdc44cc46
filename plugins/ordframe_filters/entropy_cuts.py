"""Fayyad and Irani (1993): cut where the entropy is least, while a cut pays for its description."""

import math

import numpy as np

from ordframe.arrays import Floats, Ints, usable


def entropy_cuts(values: Floats, y: Ints, weights: Floats, better_encoding: bool) -> list[float]:
    """Return the cuts of one column, in ascending order.

    Naming a cut costs the bits to choose among the rows, or with `better_encoding` among the gaps.
    """
    known = np.isfinite(values) & usable(y, weights)
    if not known.any():
        return []
    distinct, places = np.unique(values[known], return_inverse=True)
    n_values, y = len(distinct), y[known]
    cells = np.bincount(y * n_values + places, weights[known], (y.max() + 1) * n_values)
    counts = np.asarray(cells, np.float64).reshape(-1, n_values)  # A row for each class.
    n_rows = np.bincount(places)
    cuts, stretches = [], [(0, n_values)]
    while stretches:
        start, stop = stretches.pop()
        n_choices = (stop - start if better_encoding else int(n_rows[start:stop].sum())) - 1
        if n_below := _best_cut(counts[:, start:stop], n_choices):
            middle = start + n_below
            cuts.append(float(distinct[middle - 1] / 2 + distinct[middle] / 2))
            stretches += [(start, middle), (middle, stop)]
    return sorted(cuts)


def _best_cut(counts: Floats, n_choices: int) -> int:
    """Return how many of the values go below the best cut, or 0 if no cut pays."""
    if counts.shape[1] < 2:
        return 0
    running = counts.cumsum(axis=1)
    whole, below = running[:, -1:], running[:, :-1]
    above = whole - below
    entropies = _entropies(below, above)
    best = int(entropies.argmin())
    gain = _entropies(whole)[0] - entropies[best]
    sides = below[:, [best]], above[:, [best]]
    saving = _class_bits(whole) - sum(map(_class_bits, sides))
    cost = math.log2(n_choices * (3 ** int(np.count_nonzero(whole)) - 2)) - saving
    return best + 1 if gain > 0 and gain > cost / whole.sum() else 0


def _class_bits(counts: Floats) -> float:
    """Return the entropy of one column of counts, times the number of classes that it holds."""
    return float(np.count_nonzero(counts) * _entropies(counts)[0])


def _entropies(*branches: Floats) -> Floats:
    """Return the entropy after each split. The terms add up in Weka's order, which decides ties."""
    terms, totals = np.zeros((2, branches[0].shape[1]))
    for branch in branches:
        for counts in branch:
            terms += _times_log(counts)
        total = branch.sum(axis=0)
        terms -= _times_log(total)
        totals += total
    return np.asarray(-terms / (np.where(totals > 0, totals, 1) * math.log(2)))


def _times_log(counts: Floats) -> Floats:
    return np.asarray(counts * np.log(np.where(counts > 0, counts, 1)))
