"""Weka's DecisionStump."""

from typing import Any

from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import stump


class DecisionStump(CompiledLearner):
    """A tree of one test, chosen by entropy, with a branch for missing values."""

    algorithm = stump

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # Two leaves cannot predict three classes.
        return tags
