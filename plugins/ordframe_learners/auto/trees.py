"""The trees of the blend.

Extremely randomised trees (Geurts et al. 2006) split on the ranked probability score. Boosted
regression on the ranks joins them once there are thousands of rows.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Bools, Floats, Ints
from ordframe.runtime.cumulative_link import CumulativeLink, class_probabilities
from ordframe.runtime.kernels.trees import NODE, BinaryTree, Ensemble
from ordframe.runtime.threads import thread_map
from ordframe_learners.auto.training import Training
from ordframe_learners.kernels.extra_trees import (
    Bag,
    Trials,
    grow,
)
from ordframe_learners.scikit import boosted_trees

_N_TREES = 100
_BAG_SHARE = 0.75
_MOST_ROWS_PER_TREE = 50_000
_MOST_ROW_TRIES = 600_000  # Bounds a tree's time, however wide the table is.
_LEAST_SPLIT = 6
_MOST_SPLITTABLE_NODES = 1500  # Keeps a model of many rows small.
_ROWS_WORTH_THREADS = 1000
_ROUNDS = 200


def grow_forest(table: Training, rng: np.random.Generator) -> tuple[Ensemble, Bools]:
    """Return trees whose leaves hold class shares, and for each the rows that it grew without."""
    columns = np.ascontiguousarray(table.rows.T)
    grown = thread_map(
        lambda own_rng: _grow(columns, table, own_rng),
        rng.spawn(_N_TREES),
        worthwhile=len(table.y) >= _ROWS_WORTH_THREADS,
    )
    is_unseen = np.ones((len(grown), len(table.y)), dtype=bool)
    for number, (_, bag) in enumerate(grown):
        is_unseen[number, bag] = False
    return Ensemble.of([tree for tree, _ in grown], np.zeros(table.n_classes)), is_unseen


def forest_probabilities(forest: Ensemble, rows: Floats, voters: Bools | None = None) -> Floats:
    """Average the trees' class shares: of all trees, or of each row's `voters`."""
    n_votes = len(forest.roots) if voters is None else voters.sum(axis=0)[:, np.newaxis]
    return forest.totals(rows, voters) / n_votes


def _grow(columns: Floats, table: Training, rng: np.random.Generator) -> tuple[BinaryTree, Ints]:
    width, n_rows = columns.shape
    n_tries = math.ceil(min(width / 2, 4 * math.sqrt(width)))
    size = min(math.ceil(_BAG_SHARE * n_rows), _MOST_ROWS_PER_TREE, _MOST_ROW_TRIES // n_tries)
    rows = np.sort(rng.choice(n_rows, size, replace=False))
    starts, stops = np.empty((2, 2 * size), dtype=np.int64)
    trials = Trials(
        n_tries=n_tries,
        least_split=max(_LEAST_SPLIT, size // _MOST_SPLITTABLE_NODES),
        features=np.arange(width, dtype=np.int64),
        values=np.empty(size),
        totals=np.empty(table.n_classes),
        left=np.empty(table.n_classes),
    )
    bag, room = Bag(columns, table.y, table.weights, rows, starts, stops), np.zeros(2 * size, NODE)
    nodes = room[: grow(bag, trials, room, rng)].copy()
    leaves = np.flatnonzero(nodes["n_children"] == 0)
    leaves = leaves[np.argsort(starts[leaves])]
    nodes["first_child"][leaves] = np.arange(len(leaves))
    return BinaryTree(nodes, _leaf_shares(table, rows, stops[leaves] - starts[leaves])), rows


def _leaf_shares(table: Training, rows: Ints, sizes: Ints) -> Floats:
    """Return the class shares of consecutive runs of rows."""
    counts = np.zeros((len(sizes), table.n_classes))
    np.add.at(counts, (np.repeat(np.arange(len(sizes)), sizes), table.y[rows]), table.weights[rows])
    shares: Floats = counts / counts.sum(axis=1, keepdims=True)
    return shares


@dataclass(frozen=True, eq=False)
class RankBooster:
    """One regressor, however many classes there are, and a link from its output to the classes."""

    trees: Ensemble
    slope: float
    cuts: Floats

    @classmethod
    def learn(cls, table: Training, held_out: Ints) -> Self:
        """Fit the link to rows that the regressor has not seen, so that it is not too sure."""
        from sklearn.ensemble import HistGradientBoostingRegressor

        rows, y, weights = table.rows, table.y, table.weights
        others = np.delete(np.arange(len(y)), held_out)
        regressor = HistGradientBoostingRegressor(
            max_iter=_ROUNDS, early_stopping=False, random_state=1
        )
        # Its binning is several times as slow when it is given weights.
        is_weighted = np.ptp(weights) > 0
        regressor.fit(rows[others], y[others], weights[others] if is_weighted else None)
        trees = boosted_trees(regressor)
        link = CumulativeLink(trees.totals(rows[held_out]), y[held_out], weights[held_out])
        link.converge(penalties=np.full(1, 0.1))
        return cls(trees, float(link.coefficients[0]), link.cuts(table.n_classes))

    def probabilities(self, rows: Floats) -> Floats:
        """Return each row's class probabilities."""
        return class_probabilities(self.slope * self.trees.totals(rows)[:, 0], self.cuts)
