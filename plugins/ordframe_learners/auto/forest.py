"""Extremely randomised trees (Geurts et al. 2006) that split on the ranked probability score."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ordframe.arrays import Bools, Floats, Ints, starts_of
from ordframe.runtime.threads import blocks, thread_map
from ordframe_learners.auto.table import Table
from ordframe_learners.kernels.extra_trees import LEAF, Nodes, Sample, Search, find_leaves, grow

_N_TREES = 100
_BAG_SHARE = 0.75
_MOST_ROWS_PER_TREE = 50_000
_MOST_ROW_TRIES = 600_000  # Bounds a tree's time, however wide the table is.
_LEAST_SPLIT = 6
_MOST_SPLITTABLE_NODES = 1500  # Keeps a model of many rows small.
_ROWS_WORTH_THREADS = 1000
_PROBABILITIES_PER_BLOCK = 8192


class _Tree(NamedTuple):
    nodes: Nodes
    shares: Floats
    bag: Ints


@dataclass(frozen=True, eq=False)
class RankForest:
    """All trees in one set of arrays. A leaf's link is its row of class `shares`."""

    nodes: Nodes
    roots: Ints
    shares: Floats

    @classmethod
    def learn(cls, table: Table, rng: np.random.Generator) -> tuple[Self, Bools]:
        """Return the forest and, indexed [tree, row], whether the tree grew without the row."""
        columns = np.ascontiguousarray(table.rows.T)
        trees = thread_map(
            lambda own_rng: _grow(columns, table, own_rng),
            rng.spawn(_N_TREES),
            worthwhile=len(table.y) >= _ROWS_WORTH_THREADS,
        )
        is_unseen = np.ones((len(trees), len(table.y)), dtype=bool)
        roots = starts_of([tree.nodes.links for tree in trees])[:-1]
        first_leaves = starts_of([tree.shares for tree in trees])
        for number, tree in enumerate(trees):
            is_unseen[number, tree.bag] = False
            offsets = np.where(tree.nodes.features == LEAF, first_leaves[number], roots[number])
            tree.nodes.links[:] += offsets
        nodes = Nodes._make(map(np.concatenate, zip(*(tree.nodes for tree in trees), strict=True)))
        return cls(nodes, roots, np.vstack([tree.shares for tree in trees])), is_unseen

    def probabilities(self, rows: Floats, voters: Bools | None = None) -> Floats:
        """Average the trees' class shares: of all trees, or of each row's `voters`."""
        probabilities = np.empty((len(rows), self.shares.shape[1]))

        def predict(block: slice) -> None:
            leaves = np.empty((len(self.roots), block.stop - block.start), dtype=np.int64)
            find_leaves(self.nodes, self.roots, np.ascontiguousarray(rows[block]), leaves)
            counted = True if voters is None else voters[:, block, None]
            probabilities[block] = self.shares[leaves].mean(axis=0, where=counted)

        thread_map(predict, blocks(len(rows), _PROBABILITIES_PER_BLOCK // self.shares.shape[1]))
        return probabilities


def _grow(columns: Floats, table: Table, rng: np.random.Generator) -> _Tree:
    width, n_rows = columns.shape
    n_tries = math.ceil(min(width / 2, 4 * math.sqrt(width)))
    size = min(math.ceil(_BAG_SHARE * n_rows), _MOST_ROWS_PER_TREE, _MOST_ROW_TRIES // n_tries)
    bag = np.sort(rng.choice(n_rows, size, replace=False))
    starts, stops, features, links = np.empty((4, 2 * size), dtype=np.int64)
    nodes = Nodes(features, np.empty(2 * size), links)
    search = Search(
        n_tries=n_tries,
        least_split=max(_LEAST_SPLIT, size // _MOST_SPLITTABLE_NODES),
        features=np.arange(width, dtype=np.int64),
        values=np.empty(size),
        totals=np.empty(table.n_classes),
        left=np.empty(table.n_classes),
    )
    n_nodes = grow(Sample(columns, table.y, table.weights, bag, starts, stops), search, nodes, rng)
    nodes = Nodes._make(array[:n_nodes].copy() for array in nodes)
    leaves = np.flatnonzero(nodes.features == LEAF)
    leaves = leaves[np.argsort(starts[leaves])]
    nodes.links[leaves] = np.arange(len(leaves))
    return _Tree(nodes, _leaf_shares(table, bag, stops[leaves] - starts[leaves]), bag)


def _leaf_shares(table: Table, rows: Ints, sizes: Ints) -> Floats:
    """Return the class shares of consecutive runs of rows."""
    counts = np.zeros((len(sizes), table.n_classes))
    np.add.at(counts, (np.repeat(np.arange(len(sizes)), sizes), table.y[rows]), table.weights[rows])
    shares: Floats = counts / counts.sum(axis=1, keepdims=True)
    return shares
