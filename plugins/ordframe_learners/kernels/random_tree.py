"""A tree of a random forest (Breiman 2001): unpruned, with each split from a few attributes."""

from typing import NamedTuple

import numpy as np

from ordframe.arrays import Ints, Rows
from ordframe.runtime.compiled import kernel, lean_routine
from ordframe.runtime.kernels.shuffling import draw_below
from ordframe_learners.kernels.growing import NO_SPLIT, TOLERANCE, class_counts, grower
from ordframe_learners.kernels.reptree import rows_at_root, try_attribute
from ordframe_learners.kernels.splits import Search, new_search
from ordframe_learners.kernels.tables import SortedTable
from ordframe_learners.kernels.tree import Tree, finish


class Settings(NamedTuple):
    min_leaf: float
    max_depth: int
    n_tried: int
    attributes: Ints
    """All of them, in an order that each node shuffles further."""
    random_state: Ints
    """The generator's state, as the one item of an array so that each node can move it on."""


@kernel
def fit(table: SortedTable, y: Ints, n_classes: int, bag: Ints, settings: Settings) -> Tree:
    search, root = new_search(table, y, np.empty(len(y)), n_classes), rows_at_root(table, bag)
    at_root = class_counts(root, y, n_classes)
    nodes, counts = _grow(search, table, root, at_root, settings, settings.max_depth)
    return finish(nodes, counts, np.zeros(counts.shape), 0.0)


@lean_routine
def _choose_split(
    search: Search, table: SortedTable, lists: Rows, settings: Settings
) -> tuple[int, float]:
    """Take the best of some random attributes, and draw more for as long as none has any gain."""
    attributes, state = settings.attributes, settings.random_state
    best = (NO_SPLIT, np.nan, TOLERANCE)
    for turn in range(len(attributes)):
        if turn >= settings.n_tried and best[0] != NO_SPLIT:
            break
        step, state[0] = draw_below(len(attributes) - turn, state[0])
        attributes[turn], attributes[turn + step] = attributes[turn + step], attributes[turn]
        best = try_attribute(search, table, lists, attributes[turn], best)
    return best[0], best[1]


_grow = grower(_choose_split)
