"""The order with the least total violation: exact for few classes, a search beyond."""

from functools import cache

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.detection.triples import TIE, reordered, violations, violations_around

EXACT_CLASSES = 16
_EXACT_CLASSES_IN_A_HURRY = 10
_SWEEPS = 30
_SWEEPS_IN_A_HURRY = 2
_STARTS_TIMES_CLASSES = 400


def nearest_order(matrix: Floats) -> Ints:
    """Return the best order that can be found for a matrix of finite scores, none negative."""
    if len(matrix) <= EXACT_CLASSES:
        return _exact(matrix)
    # Starting from the scores alone keeps the result free of how the classes are numbered.
    outermost = np.argsort(-matrix.sum(axis=1))[: _STARTS_TIMES_CLASSES // len(matrix)]
    starts = [_spectral(matrix), *(np.argsort(matrix[end]) for end in outermost)]
    found = [_improved(matrix, start, _SWEEPS) for start in starts]
    return min(found, key=lambda order: violations(reordered(matrix, order)).sum())


def quick_order(matrix: Floats) -> Ints:
    """Return a good order at a cost that suits every resample."""
    if len(matrix) <= _EXACT_CLASSES_IN_A_HURRY:
        return _exact(matrix)
    return _improved(matrix, _spectral(matrix), _SWEEPS_IN_A_HURRY)


def oriented(order: Ints) -> Ints:
    """Return the order or its reverse, whichever agrees better with the numbering."""
    trend = order @ (2 * np.arange(len(order)) - (len(order) - 1))
    return order if (trend, order[-1]) > (0, order[0]) else order[::-1]


def _exact(matrix: Floats) -> Ints:
    """Solve over subsets: a class's cost as a middle depends only on the set that precedes it."""
    members, layers = _subsets(len(matrix))
    others = 1 - members
    around = violations_around(matrix)
    costs = np.array([np.einsum("sj,sj->s", members @ middle, others) for middle in around])
    least = np.zeros(len(members))
    last = np.zeros(len(members), dtype=np.int64)
    for subsets, candidates, before in layers:
        totals = least[before] + costs[candidates, before]
        best = np.arange(len(subsets)), totals.argmin(axis=1)
        least[subsets], last[subsets] = totals[best], candidates[best]
    order, subset = [], len(members) - 1
    while subset:
        order.append(last[subset])
        subset ^= 1 << order[-1]
    return np.array(order)


@cache
def _subsets(n_classes: int) -> tuple[Floats, list[tuple[Ints, Ints, Ints]]]:
    """Return who is in each subset, and by size: the subsets, their members, and each less one."""
    members = np.arange(2**n_classes)[:, None] >> np.arange(n_classes) & 1
    sizes = members.sum(axis=1)
    layers = []
    for size in range(1, n_classes + 1):
        subsets = np.flatnonzero(sizes == size)
        classes = np.nonzero(members[subsets])[1].reshape(-1, size)
        layers.append((subsets, classes, subsets[:, None] ^ 1 << classes))
    return members.astype(np.float64), layers


def _spectral(matrix: Floats) -> Ints:
    """Sort by the Fiedler vector, which gives the arrangement itself where there is just one."""
    similarity = matrix.max() - matrix
    laplacian = np.diag(similarity.sum(axis=1)) - similarity
    return np.argsort(np.linalg.eigh(laplacian)[1][:, 1])


def _improved(matrix: Floats, order: Ints, sweeps: int) -> Ints:
    """Move one class at a time to its best place, until none moves or the sweeps are spent."""
    least_gain = TIE * np.abs(matrix).max()
    for _ in range(sweeps):
        before = order
        for mover in before:
            place = int(np.argmax(order == mover))
            rest = np.delete(order, place)
            costs = _insertion_costs(reordered(matrix, rest), matrix[mover, rest])
            if costs.min() < costs[place] - least_gain:
                order = np.insert(rest, costs.argmin(), mover)
        if order is before:
            break
    return order


def _insertion_costs(matrix: Floats, scores: Floats) -> Floats:
    """Return the violation at each place for a newcomer with these scores, less that at place 0."""
    # For others i and j, the cost is as_end[i, j] if the newcomer is beyond i, and as_middle[i, j]
    # if it is between them. Passing a class turns the one into the other.
    one_side = np.maximum(scores[:, None] - matrix, 0)
    as_middle = one_side + one_side.T
    as_end = np.maximum(scores[:, None] - scores, 0) + np.maximum(matrix - scores, 0)
    passing = np.einsum("ij,ij->i", as_middle - as_end, _sides(len(scores)))
    return np.append(0, passing.cumsum())


@cache
def _sides(n_classes: int) -> Floats:
    """Return 1 where a column's class follows the row's, and -1 where it precedes it."""
    places = np.arange(n_classes, dtype=np.float64)
    return np.sign(places - places[:, None])
