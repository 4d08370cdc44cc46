"""Instance selection, so that a local model stores and searches fewer rows.

Methods that keep only the borders between classes suit one-nearest-neighbour rules. A local model
estimates probabilities from dozens of rows, so these methods keep the shape of each class.
"""

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, Schema, distinct_rows, finite_ranges
from ordframe.meta.neighbours import NeighbourIndex
from ordframe.runtime.threads import blocks, thread_map

SELECTIONS = ("edit", "halve")

_WITNESSES = 10
_CANDIDATE_TWINS = 5
_QUERIES_PER_BLOCK = 2048


def select_rows(method: str, X: Floats, y: Ints, weights: Floats, schema: Schema) -> Ints:
    """Return the rows to keep, in ascending order. Every class keeps at least one.

    "edit" is Wilson's editing at its mildest: it drops rows whose class no neighbour shares.
    "halve" then pairs the rows of each class as the local pivotal method does, and keeps one of
    each pair.
    """
    is_backed, isolation = _survey(X, y, schema)
    would_vanish = np.bincount(y[is_backed], minlength=schema.n_classes) == 0
    rows = np.flatnonzero(is_backed | would_vanish[y])
    if method == "edit":
        return rows
    # The earlier twin is kept: the heavier, or else the one that fewer rows could stand in for.
    rows = rows[np.lexsort((-isolation[rows], -weights[rows]))]
    classes = [rows[y[rows] == label] for label in np.unique(y)]
    corners = finite_ranges(X)  # They give any part of X the distances of the whole.
    halves = thread_map(lambda own: own[_halved(X[own], corners, schema)], classes)
    return np.sort(np.concatenate(halves))


def _survey(X: Floats, y: Ints, schema: Schema) -> tuple[Bools, Floats]:
    """Return whether any neighbour shares each row's class, and their mean distance from it."""
    index = NeighbourIndex.of(X, schema)
    points, places = distinct_rows(X)
    counts = np.zeros((len(points), schema.n_classes), dtype=np.int64)
    finds_itself = np.zeros(len(points), dtype=bool)  # Missing values make a row far from itself.
    isolation = np.zeros(len(points))

    def count(block: slice) -> None:
        first = block.start
        for found in index.search(points[block], _WITNESSES + 1):
            sizes = np.diff(found.starts)
            point = first + found.queries
            np.add.at(counts, (point, y[found.rows]), 1)
            finds_itself[point[places[found.rows] == point]] = True
            np.add.at(isolation, point, found.distances / np.repeat(sizes, sizes))
            first += len(sizes)

    thread_map(count, blocks(len(points), _QUERIES_PER_BLOCK))
    return counts[places, y] > finds_itself[places], isolation[places]


def _halved(X: Floats, corners: Floats, schema: Schema) -> Ints:
    """Pair the rows, the closest first. Return the earlier of each pair, and any odd row out."""
    kept, undecided = _pair_copies(X)
    while len(undecided) > 1:
        winners, others = _pair_neighbours(X[undecided], corners, schema)
        kept, undecided = np.append(kept, undecided[winners]), undecided[others]
    return np.append(kept, undecided)


def _pair_copies(X: Floats) -> tuple[Ints, Ints]:
    """Pair equal rows, which a search would return by the thousand. Return winners and the rest."""
    _, places = distinct_rows(X)
    rows = np.argsort(places, kind="stable")
    group = places[rows]
    turn, size = np.arange(len(rows)) - np.searchsorted(group, group), np.bincount(places)[group]
    return rows[turn < size // 2], np.sort(rows[(turn == size // 2) & (size % 2 == 1)])


def _pair_neighbours(X: Floats, corners: Floats, schema: Schema) -> tuple[list[int], Ints]:
    """Return the winners, and the rows whose nearest few were all taken by closer pairs."""
    is_free = [True] * len(X) + [False] * len(corners)
    winners = []
    for row, twin in _closest_pairs(np.vstack([X, corners]), schema).tolist():
        if row != twin and is_free[row] and is_free[twin]:
            is_free[row] = is_free[twin] = False
            winners.append(min(row, twin))
    return winners, np.flatnonzero(is_free)


def _closest_pairs(X: Floats, schema: Schema) -> Ints:
    """Return each row beside each of its nearest few, the closest pair first."""
    k = min(_CANDIDATE_TWINS + 1, len(X))
    twins, distances = [], []
    for found in NeighbourIndex.of(X, schema).search(X, k):
        nearest = (found.starts[:-1, None] + np.arange(k)).ravel()
        twins.append(found.rows[nearest])
        distances.append(found.distances[nearest])
    pairs = np.column_stack([np.repeat(np.arange(len(X)), k), np.concatenate(twins)])
    return pairs[np.argsort(np.concatenate(distances), kind="stable")]
