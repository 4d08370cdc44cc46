"""The forest of the blend: extremely randomised trees (Geurts et al. 2006)."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.runtime.kernels.trees import NODE, BinaryTree, Ensemble
from ordframe.runtime.threads import thread_map
from ordframe_learners.auto.training import Training
from ordframe_learners.kernels.extra_trees import Bag, Bytes, Room, Table, grow

_N_TREES = 100
_BAG_SHARE = 0.75
_MOST_ROWS_PER_TREE = 50_000
_MOST_CELLS_PER_TREE = 20_000_000
_LEAST_SPLIT = 6
_MOST_SPLITTABLE_NODES = 1500  # Keeps a model of many rows small.
_ROWS_WORTH_THREADS = 1000
_ROWS_FOR_LEVELS = 20_000
# Half of a column's 255 borders are spread evenly over its range, and half over its rows. The odd
# offset keeps them off round numbers, where rounding would decide a row's side.
_SPREAD = (np.arange(128) + 0.382) / 128
_BELOW_ROUNDING = 1e-9
_COLUMNS_AT_ONCE = 16
_NOISE = 2**14


@dataclass(frozen=True, eq=False)
class Bags:
    """Each tree grows on a stretch of one shuffled ring of the rows."""

    ring: Ints
    starts: Ints
    size: int

    @classmethod
    def draw(cls, table: Training, rng: np.random.Generator) -> Self:
        n_rows, width = table.rows.shape
        most = min(_MOST_ROWS_PER_TREE, _MOST_CELLS_PER_TREE // width)
        starts = np.arange(_N_TREES) * n_rows // _N_TREES
        return cls(rng.permutation(n_rows), starts, min(math.ceil(_BAG_SHARE * n_rows), most))

    def rows_of(self, tree: int) -> Ints:
        return np.roll(self.ring, -self.starts[tree])[: self.size]

    def judges(self, most: int, rng: np.random.Generator) -> tuple[Ints, Bools]:
        """Return random rows that some trees grew without, and for each tree which those are."""
        places = rng.permutation(len(self.ring))[:most]
        is_unseen = (places - self.starts[:, np.newaxis]) % len(self.ring) >= self.size
        has_voter = is_unseen.any(axis=0)
        return self.ring[places[has_voter]], is_unseen[:, has_voter]


def grow_forest(training: Training, bags: Bags, rng: np.random.Generator) -> Ensemble:
    """Return trees whose leaves hold class shares."""
    width = training.rows.shape[1]
    levels, borders = _levels(training.rows, rng)
    table = Table(
        levels=levels,
        borders=borders,
        y=training.y.astype(np.uint32),
        weights=np.maximum(training.weights, 1e-15).astype(np.float32),
        noise=rng.integers(256, size=_NOISE + 2 * levels.shape[1], dtype=np.uint8),
        least_split=max(_LEAST_SPLIT, bags.size // _MOST_SPLITTABLE_NODES),
        chance=round(256 * min(0.5, 4 / math.sqrt(width))),
    )
    draws = rng.integers(_NOISE, size=2 * bags.size + _N_TREES)

    def tree(number: int) -> BinaryTree:
        starts, stops = np.empty((2, 2 * bags.size), dtype=np.int64)
        bag = Bag(bags.rows_of(number).astype(np.uint32), starts, stops, draws[number:])
        return _grown(table, bag, training.n_classes)

    trees = thread_map(tree, range(_N_TREES), worthwhile=bags.size >= _ROWS_WORTH_THREADS)
    return Ensemble.of(trees, np.zeros(training.n_classes))


def forest_probabilities(forest: Ensemble, rows: Floats, voters: Bools | None = None) -> Floats:
    """Average the trees' class shares: of all trees, or of each row's `voters`."""
    n_votes = len(forest.roots) if voters is None else voters.sum(axis=0)[:, np.newaxis]
    return forest.totals(rows, voters) / n_votes


def _levels(rows: Floats, rng: np.random.Generator) -> tuple[Bytes, Floats]:
    """Return each value's level, and the borders between the levels of each column."""
    ordered = np.sort(rows[rng.permutation(len(rows))[:_ROWS_FOR_LEVELS]].T)
    by_range = ordered[:, :1] + _SPREAD * (ordered[:, -1:] - ordered[:, :1])
    by_rows = ordered[:, (_SPREAD[1:] * ordered.shape[1]).astype(np.int64)] - _BELOW_ROUNDING
    borders = np.sort(np.hstack([by_range, by_rows]))
    # Constant columns fill up the last group of those that one instruction handles.
    width = math.ceil(len(borders) / _COLUMNS_AT_ONCE) * _COLUMNS_AT_ONCE
    levels = np.zeros((len(rows), width), np.uint8)
    for column, own in enumerate(borders):
        levels[:, column] = np.searchsorted(own, rows[:, column], "right")
    return levels, borders


def _grown(table: Table, bag: Bag, n_classes: int) -> BinaryTree:
    width, size = table.levels.shape[1], len(bag.rows)
    lows, highs = np.empty((2, width), np.uint8)
    room = Room(
        lows, highs, np.empty((n_classes, width), np.float32), np.empty((3, width), np.float32)
    )
    nodes, totals = np.zeros(2 * size, NODE), np.empty((size + 1, n_classes))
    n_leaves = grow(table, bag, room, nodes, totals)
    totals = totals[:n_leaves]
    return BinaryTree(
        nodes[: 2 * n_leaves - 1].copy(), totals / (totals @ np.ones(n_classes))[:, None]
    )
