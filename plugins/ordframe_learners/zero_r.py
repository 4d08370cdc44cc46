"""Weka's ZeroR."""

from typing import Any

from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import zero_r


class ZeroR(CompiledLearner):
    """Predicts the class shares, whatever the features say."""

    algorithm = zero_r

    def _one_class_is_certain(self) -> bool:
        return False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
