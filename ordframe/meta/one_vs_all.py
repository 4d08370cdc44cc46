"""One two-class model for each class: the baseline that ignores the order."""

from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.meta.decomposition import Decomposition


class OneVsAllClassifier(Decomposition):
    """Fits one model per class, that class against the rest.

    Parameters
    ----------
    learner : A spec such as "reptree", or any classifier with `predict_proba`.
    """

    def __init__(self, learner: Any = "reptree") -> None:
        self.learner = learner

    def _splits(self, n_classes: int) -> Ints:
        return np.eye(n_classes, dtype=np.int64)

    def _class_scores(self, positive: Floats) -> Floats:
        return positive
