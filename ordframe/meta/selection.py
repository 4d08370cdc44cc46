"""Instance selection, so that a local model stores and searches fewer rows.

Methods that keep only the borders between classes suit one-nearest-neighbour rules. A local model
estimates probabilities from dozens of rows, so these methods keep the shape of each class.
"""

from itertools import pairwise

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.meta.neighbourhoods import distinct_rows
from ordframe.meta.neighbours import NeighbourIndex
from ordframe.parallel import blocks, thread_map
from ordframe.schema import Schema

SELECTIONS = ("edit", "halve")

_WITNESSES = 10
_CANDIDATE_TWINS = 5
_QUERIES_PER_BLOCK = 2048
_SEED = 1


def select_rows(method: str, X: Floats, y: Ints, weights: Floats, schema: Schema) -> Ints:
    """Return the rows to keep, in ascending order. Every class keeps at least one.

    "edit" removes noise. "halve" does so too, and then keeps one of each pair of near twins.
    """
    rows = _edited(X, y, schema)
    if method == "edit":
        return rows
    rows = np.random.default_rng(_SEED).permutation(rows)
    rows = rows[np.argsort(-weights[rows], kind="stable")]  # The earlier twin is the one kept.
    classes = [rows[y[rows] == label] for label in np.unique(y)]
    halves = thread_map(lambda own: own[_halved(X[own], schema)], classes)
    return np.sort(np.concatenate(halves))


def _edited(X: Floats, y: Ints, schema: Schema) -> Ints:
    """Wilson's editing at its mildest: drop rows whose class none of their neighbours shares."""
    index = NeighbourIndex.of(X, schema)
    points, places = distinct_rows(X)
    counts = np.zeros((len(points), schema.n_classes), dtype=np.int64)
    finds_itself = np.zeros(len(points), dtype=bool)  # Missing values make a row far from itself.

    def count(block: slice) -> None:
        first = block.start
        for found in index.search(points[block], _WITNESSES + 1):
            sizes = np.diff(found.starts)
            point = first + np.repeat(np.arange(len(sizes)), sizes)
            np.add.at(counts, (point, y[found.rows]), 1)
            finds_itself[point[places[found.rows] == point]] = True
            first += len(sizes)

    thread_map(count, blocks(len(points), _QUERIES_PER_BLOCK))
    is_backed = counts[places, y] > finds_itself[places]
    would_vanish = np.bincount(y[is_backed], minlength=schema.n_classes) == 0
    return np.flatnonzero(is_backed | would_vanish[y])


def _halved(X: Floats, schema: Schema) -> Ints:
    """The local pivotal method: each row in turn is kept, and removes its nearest undecided row."""
    kept, undecided = _pair_copies(X)
    while len(undecided) > 1:
        winners, others = _pair_neighbours(X[undecided], schema)
        kept, undecided = np.append(kept, undecided[winners]), undecided[others]
    return np.append(kept, undecided)


def _pair_copies(X: Floats) -> tuple[Ints, Ints]:
    """Pair equal rows, which a search would return by the thousand. Return winners and the rest."""
    _, places = distinct_rows(X)
    rows = np.argsort(places, kind="stable")
    group = places[rows]
    turn, size = np.arange(len(rows)) - np.searchsorted(group, group), np.bincount(places)[group]
    return rows[turn < size // 2], np.sort(rows[(turn == size // 2) & (size % 2 == 1)])


def _pair_neighbours(X: Floats, schema: Schema) -> tuple[list[int], Ints]:
    """Return the winners, and the rows whose nearest few had all been decided."""
    is_free = np.ones(len(X), dtype=bool)
    winners = []
    nearest = (
        found.rows[start:stop]
        for found in NeighbourIndex.of(X, schema).search(X, _CANDIDATE_TWINS + 1)
        for start, stop in pairwise(found.starts)
    )
    for row, candidates in enumerate(nearest):
        if is_free[row] and len(twins := candidates[is_free[candidates] & (candidates != row)]):
            is_free[[row, twins[0]]] = False
            winners.append(row)
    return winners, np.flatnonzero(is_free)
