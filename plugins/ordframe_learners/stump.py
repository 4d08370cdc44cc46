"""Weka's DecisionStump."""

from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import stump


class DecisionStump(CompiledLearner):
    """A tree of one test, chosen by entropy, with a branch for missing values."""

    algorithm = stump
