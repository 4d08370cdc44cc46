"""The one layout of a stored tree, and ensembles of binary trees in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ordframe.arrays import Bools, Floats, Ints, check_array, check_indexes, starts_of
from ordframe.runtime.compiled import kernel, lean_routine
from ordframe.runtime.threads import blocks, thread_map

NODE = np.dtype(
    [
        ("n_children", np.int64),  # 0 for a leaf
        ("first_child", np.int64),  # the others follow it
        ("attribute", np.int64),
        ("threshold", np.float64),  # smaller values take the first child; NaN if nominal
        ("share", np.float64),  # of a row whose value is missing at the parent
    ]
)
Nodes = NDArray[Any]
Places = NDArray[np.uint32]
"""Positions that compiled code need not check for being negative."""

_ROWS_PER_BLOCK = 1024


class BinaryTree(NamedTuple):
    """One tree of an ensemble. A leaf's `first_child` is its row of `values`."""

    nodes: Nodes
    values: Floats

    @classmethod
    def of_links(
        cls,
        attributes: Ints,
        at_most: Floats,
        missing_goes_left: Bools,
        left: Ints,
        right: Ints,
        values: Floats,
    ) -> Self:
        """Lay out a tree whose nodes name their two children. A leaf has a negative attribute."""
        splits, leaves = np.flatnonzero(attributes >= 0), np.flatnonzero(attributes < 0)
        firsts = 1 + 2 * np.arange(len(splits))
        place = np.zeros(len(attributes), dtype=np.int64)
        place[left[splits]], place[right[splits]] = firsts, firsts + 1
        nodes, parents = np.zeros(len(attributes), NODE), place[splits]
        nodes["n_children"][parents], nodes["first_child"][parents] = 2, firsts
        nodes["attribute"][parents] = attributes[splits]
        nodes["threshold"][parents] = np.nextafter(at_most[splits], np.inf)
        nodes["share"][firsts + (missing_goes_left[splits] == 0)] = 1
        nodes["first_child"][place[leaves]] = np.arange(len(leaves))
        return cls(nodes, values[leaves].astype(np.float64))


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Binary trees end to end. Each adds the `values` of a row's leaf to that row's totals."""

    nodes: Nodes
    roots: Ints
    values: Floats
    first_totals: Ints
    """For each tree, the first of the totals that its leaves add to."""
    baseline: Floats
    """What the totals start from."""
    _n_columns: int = field(init=False)

    def __post_init__(self) -> None:
        check_nodes(self.nodes)
        check_array(self.values, np.float64, None, None)
        check_array(self.baseline, np.float64, None)
        check_array(self.roots, np.int64, None)
        check_array(self.first_totals, np.int64, len(self.roots))
        check_indexes(self.roots, len(self.nodes))
        check_indexes(self.first_totals, len(self.baseline) - self.values.shape[1] + 1)
        object.__setattr__(self, "_n_columns", columns_needed(self.nodes))
        n_children = self.nodes["n_children"]
        check_indexes(self.nodes["first_child"][n_children != 2], len(self.values))
        check_indexes(n_children[n_children != 2], 1)

    @classmethod
    def of(cls, trees: Sequence[BinaryTree], baseline: Floats) -> Self:
        """Join trees. Those with a single value in each leaf add to the totals in turn."""
        sizes = [len(tree.nodes) for tree in trees]
        roots = starts_of([tree.nodes for tree in trees])[:-1]
        first_leaves = starts_of([tree.values for tree in trees])[:-1]
        nodes = np.concatenate([tree.nodes for tree in trees])
        is_leaf = nodes["n_children"] == 0
        nodes["first_child"] += np.where(is_leaf, first_leaves.repeat(sizes), roots.repeat(sizes))
        values = np.vstack([tree.values for tree in trees])
        first_totals = np.arange(len(trees)) * values.shape[1] % len(baseline)
        return cls(nodes, roots, values, first_totals, baseline)

    def totals(self, rows: Floats, voters: Bools | None = None) -> Floats:
        """Return each row's totals: from all trees, or from those in `voters[tree, row]`."""
        if rows.shape[1] < self._n_columns:
            raise ValueError("The rows lack columns that the trees split on.")
        totals = np.tile(self.baseline, (len(rows), 1))
        trees = self.nodes, self.roots, self.values, self.first_totals

        def add(block: slice) -> None:
            counted = np.ones((0, 0), bool) if voters is None else voters[:, block].copy()
            own, room = np.ascontiguousarray(rows[block]), np.empty((2, _ROWS_PER_BLOCK), np.uint32)
            _add_leaves(*trees, own, counted, totals[block], *room)

        thread_map(add, blocks(len(rows), _ROWS_PER_BLOCK))
        return totals


def columns_needed(nodes: Nodes) -> int:
    """Return how many columns a row must have to pass through these nodes."""
    return int(nodes["attribute"][nodes["n_children"] > 0].max(initial=-1)) + 1


def check_nodes(nodes: Nodes) -> None:
    """Raise `ValueError` unless stored nodes make trees: no loop, no shared child, no way out."""
    check_array(nodes, NODE, None)
    check_indexes(nodes["n_children"], len(nodes))
    parents = np.flatnonzero(nodes["n_children"])
    firsts, n_children = nodes["first_child"][parents], nodes["n_children"][parents]
    check_indexes(nodes["attribute"][parents], 2**31)
    check_indexes(firsts, len(nodes))
    check_indexes(firsts + n_children - 1, len(nodes))
    size = len(nodes) + 1
    n_parents = np.bincount(firsts, minlength=size) - np.bincount(
        firsts + n_children, minlength=size
    )
    if not len(nodes) or (firsts <= parents).any() or n_parents.cumsum().max() > 1:
        raise ValueError("the nodes do not form a tree")


@lean_routine
def branch_of(value: float, threshold: float) -> int:
    """Return which child takes a value, or -1 if it is missing."""
    if np.isnan(value):
        return -1
    return int(value) if np.isnan(threshold) else int(value >= threshold)


@kernel
def _add_leaves(
    nodes: Nodes,
    roots: Ints,
    values: Floats,
    first_totals: Ints,
    rows: Floats,
    voters: Bools,
    totals: Floats,
    travellers: Places,
    places: Places,
) -> None:
    """All rows go down a tree a level at a time, so that none waits for another's memory."""
    for tree in range(len(roots)):
        n_left = np.uint64(0)
        for row in range(len(rows)):
            places[row], travellers[n_left] = roots[tree], row
            n_left += np.uint64(not voters.size or voters[tree, row])
        while n_left and nodes[roots[tree]]["n_children"]:
            n_left = _descend(nodes, rows, travellers[:n_left], places)
        for row in range(len(rows)):
            if not voters.size or voters[tree, row]:
                leaf, own = values[nodes[places[row]]["first_child"]], totals[row]
                for offset in range(len(leaf)):
                    own[np.uint64(first_totals[tree] + offset)] += leaf[offset]


@lean_routine
def _descend(nodes: Nodes, rows: Floats, travellers: Places, places: Places) -> np.uint64:
    """Move each traveller to a child. Keep those that are in no leaf yet, and count them."""
    n_left = np.uint64(0)
    for turn in range(len(travellers)):
        row = travellers[turn]
        node = nodes[places[row]]
        value, first = rows[row, np.uint64(node["attribute"])], node["first_child"]
        is_second = value >= node["threshold"]
        if np.isnan(value):
            is_second = nodes[first + 1]["share"] > 0
        child = places[row] = np.uint64(first + is_second)
        travellers[n_left] = row
        n_left += np.uint64(nodes[child]["n_children"] > 0)
    return n_left
