"""Weka's REPTree."""

from ordframe.kernels.shuffling import first_state
from ordframe.parameters import check_flag, check_not_negative, check_whole
from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import reptree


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
    ) -> None:
        self.min_leaf = min_leaf
        self.folds = folds
        self.seed = seed
        self.prune = prune
        self.max_depth = max_depth
        self.pseudo_count = pseudo_count
        self.spread_pseudo_count = spread_pseudo_count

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
