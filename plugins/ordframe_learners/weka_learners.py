"""Weka's ZeroR, DecisionStump, NaiveBayes and J48. Their algorithms are in `kernels`."""

from statistics import NormalDist
from typing import Any

from ordframe.errors import UsageError
from ordframe.parameters import check_flag, check_not_negative, check_positive
from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import c45, naive_bayes, stump, zero_r
from ordframe_learners.kernels.c45_pruning import Confidence
from ordframe_learners.kernels.growing import TOLERANCE


class ZeroR(CompiledLearner):
    """Predicts the class shares, whatever the features say."""

    algorithm = zero_r

    def _one_class_is_certain(self) -> bool:
        return False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class DecisionStump(CompiledLearner):
    """A tree of one test, chosen by entropy, with a branch for missing values."""

    algorithm = stump

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # Two leaves cannot predict three classes.
        return tags


class NaiveBayes(CompiledLearner):
    """Naive Bayes, with a normal curve or a kernel density for each numeric feature.

    Parameters
    ----------
    kernel : Use kernel densities (Weka's -K).
    decision : As for `FrankHallClassifier`.
    """

    algorithm = naive_bayes

    def __init__(self, kernel: bool = False, *, decision: Any = "mode") -> None:
        self.kernel = kernel
        self.decision = decision

    def _check_params(self) -> None:
        check_flag("kernel", self.kernel)

    def _settings(self) -> naive_bayes.Settings:
        return naive_bayes.Settings(bool(self.kernel))


class J48(CompiledLearner):
    """The C4.5 decision tree: gain ratio, and pessimistic pruning with subtree raising.

    Parameters
    ----------
    confidence : Above 0 and at most 0.5; smaller values prune more (Weka's -C).
    min_leaf : The least weight in at least two branches of a split (-M).
    prune : False leaves the tree whole (-U).
    min_gap : Values that differ by no more than this are not split apart. Weka's is 1e-5,
        which makes its trees depend on the units.
    decision : As for `FrankHallClassifier`.
    """

    algorithm = c45
    min_gap = 0.0  # For the model files of 0.1.0, which lack it.

    def __init__(
        self,
        confidence: float = 0.25,
        min_leaf: int = 2,
        prune: bool = True,
        *,
        min_gap: float = 0.0,
        decision: Any = "mode",
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.prune = prune
        self.min_gap = min_gap
        self.decision = decision

    def _check_params(self) -> None:
        check_positive("confidence", self.confidence)
        if self.confidence > 0.5:
            raise UsageError(f"confidence must be at most 0.5, not {self.confidence!r}.")
        check_not_negative("min_leaf", self.min_leaf)
        check_flag("prune", self.prune)
        check_not_negative("min_gap", self.min_gap)

    def _settings(self) -> c45.Settings:
        confidence = Confidence(float(self.confidence), -NormalDist().inv_cdf(self.confidence))
        # Fractions of rows may add up to a hair under the minimum.
        min_leaf = float(self.min_leaf) - TOLERANCE
        return c45.Settings(min_leaf, bool(self.prune), confidence, float(self.min_gap))
