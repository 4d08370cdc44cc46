"""C4.5, as Weka's J48 runs it."""

from statistics import NormalDist

from ordframe.errors import UsageError
from ordframe.parameters import check_flag, check_not_negative, check_positive
from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import c45
from ordframe_learners.kernels.c45_pruning import Confidence


class J48(CompiledLearner):
    """The C4.5 decision tree: gain ratio, and pessimistic pruning with subtree raising.

    Parameters
    ----------
    confidence : Above 0 and at most 0.5; smaller values prune more (Weka's -C).
    min_leaf : The least weight in at least two branches of a split (-M).
    prune : False leaves the tree whole (-U).
    """

    algorithm = c45

    def __init__(self, confidence: float = 0.25, min_leaf: int = 2, prune: bool = True) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.prune = prune

    def _check_params(self) -> None:
        check_positive("confidence", self.confidence)
        if self.confidence > 0.5:
            raise UsageError(f"confidence must be at most 0.5, not {self.confidence!r}.")
        check_not_negative("min_leaf", self.min_leaf)
        check_flag("prune", self.prune)

    def _settings(self) -> c45.Settings:
        confidence = Confidence(float(self.confidence), -NormalDist().inv_cdf(self.confidence))
        return c45.Settings(float(self.min_leaf), bool(self.prune), confidence)
