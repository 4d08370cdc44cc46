"""Weka's REPTree."""

from functools import partial
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.parameters import check_flag, check_not_negative, check_whole
from ordframe.runtime.kernels.shuffling import first_state
from ordframe.runtime.kernels.trees import Nodes
from ordframe.runtime.threads import thread_count, thread_map
from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import reptree
from ordframe_learners.kernels.growing import NodeRows, samples_at
from ordframe_learners.kernels.tables import SortedTable

_CELLS_WORTH_THREADS = 2**18
_TRUNK_DEPTH = 3


class REPTree(CompiledLearner):
    """A decision tree with reduced-error pruning and backfitting.

    Parameters
    ----------
    min_leaf : The least weight in at least two branches of a split (Weka's -M).
    folds : One fold of this many is held out for pruning (-N).
    seed : Seeds that choice of rows (-S).
    prune : False grows the tree on all rows and leaves it whole (-P).
    max_depth : The most tests on any path; None for no limit (-L).
    pseudo_count : Added to each class's count in every node (-I).
    spread_pseudo_count : Divide `pseudo_count` among the classes (-R).
    decision : As for `FrankHallClassifier`.
    """

    algorithm = reptree

    def __init__(
        self,
        min_leaf: int = 2,
        folds: int = 3,
        seed: int = 1,
        prune: bool = True,
        max_depth: int | None = None,
        pseudo_count: float = 0.0,
        spread_pseudo_count: bool = False,
        *,
        decision: Any = "mode",
    ) -> None:
        self.min_leaf = min_leaf
        self.folds = folds
        self.seed = seed
        self.prune = prune
        self.max_depth = max_depth
        self.pseudo_count = pseudo_count
        self.spread_pseudo_count = spread_pseudo_count
        self.decision = decision

    def _check_params(self) -> None:
        check_not_negative("min_leaf", self.min_leaf)
        check_whole("folds", self.folds, 2)
        check_whole("seed", self.seed, -(2**63))
        check_flag("prune", self.prune)
        check_whole("max_depth", self.max_depth, 0, or_none=True)
        check_not_negative("pseudo_count", self.pseudo_count)
        check_flag("spread_pseudo_count", self.spread_pseudo_count)

    def _settings(self) -> reptree.Settings:
        return reptree.Settings(
            float(self.min_leaf),
            int(self.folds),
            first_state(self.seed),
            bool(self.prune),
            -1 if self.max_depth is None else int(self.max_depth),
            float(self.pseudo_count),
            bool(self.spread_pseudo_count),
        )

    def _one_class_is_certain(self) -> bool:
        return self.pseudo_count == 0

    def _learn(self, table: SortedTable, y: Ints, n_classes: int) -> Any:
        """Take the steps of the kernel's `fit`, but grow a large tree's limbs side by side."""
        settings = self._settings()
        is_shallow = 0 <= settings.max_depth <= _TRUNK_DEPTH or len(y) < settings.folds
        if table.values.size < _CELLS_WORTH_THREADS or thread_count() == 1 or is_shallow:
            return super()._learn(table, y, n_classes)
        plan = reptree.make_plan(table, y, n_classes, settings)
        grow = partial(reptree.grow, table, y)
        nodes, counts = grow(plan.growing, plan.counts, settings, _TRUNK_DEPTH)
        forks: dict[int, NodeRows] = dict(samples_at(_TRUNK_DEPTH, table, nodes, plan.growing))
        depth_left = plan.max_depth - _TRUNK_DEPTH
        largest_first = sorted(forks, key=lambda fork: -len(forks[fork].weights))
        limbs = thread_map(
            lambda fork: grow(forks[fork], counts[fork], settings, depth_left),
            largest_first,
        )
        nodes, counts = _grafted(nodes, counts, dict(zip(largest_first, limbs, strict=True)))
        return reptree.conclude(table, y, plan.held_out, nodes, counts, settings)


def _grafted(
    trunk: Nodes, counts: Floats, limbs: dict[int, tuple[Nodes, Floats]]
) -> tuple[Nodes, Floats]:
    """Put each limb's root in the place of a leaf of the trunk, and its other nodes after."""
    all_nodes, all_counts, size = [trunk], [counts], len(trunk)
    for leaf, (nodes, limb_counts) in limbs.items():
        nodes["first_child"] += size - 1
        nodes[0]["share"] = trunk[leaf]["share"]
        trunk[leaf] = nodes[0]
        all_nodes.append(nodes[1:])
        all_counts.append(limb_counts[1:])
        size += len(nodes) - 1
    return np.concatenate(all_nodes), np.concatenate(all_counts)
