"""Frank and Hall's (2001) ordinal classifier: one two-class model for each cut in the order."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.meta.decomposition import Decomposition
from ordframe.ordinal import OrdinalLearner
from ordframe.parameters import check_choice


def _differences(at_least: Floats) -> Floats:
    return np.maximum(at_least[:, :-1] - at_least[:, 1:], 0.0)


def _smoothed_differences(at_least: Floats) -> Floats:
    """Make the probabilities fall with the rank first: midway between their two envelopes."""
    lower = np.minimum.accumulate(at_least, axis=1)
    upper = np.maximum.accumulate(at_least[:, ::-1], axis=1)[:, ::-1]
    return _differences((lower + upper) / 2)


def _products(at_least: Floats) -> Floats:
    return at_least[:, :-1] * (1 - at_least[:, 1:])


# Each rule turns P(rank >= r), for r from 0 to the number of classes, into class scores.
RULES: dict[str, Callable[[Floats], Floats]] = {
    "smoothed": _smoothed_differences,
    "differences": _differences,
    "product": _products,
}


class FrankHallClassifier(OrdinalLearner, Decomposition):
    """Fits one model per cut in the class order, for the probability of being above it.

    Parameters
    ----------
    learner : A spec such as "reptree", or any classifier with `predict_proba`.
    order : The classes from lowest to highest, or "detect". Numbers, an ordered Categorical and
        a `Dataset` bring their own.
    rule : How the cuts combine: "smoothed" (Weka's), "differences" (Weka's -S) or "product"
        (Kotsiantis 2006).
    decision : "mode" predicts the likeliest class, "median" the least expected rank error.
    """

    def __init__(
        self,
        learner: Any = "reptree",
        *,
        order: Any = None,
        rule: str = "smoothed",
        decision: str = "mode",
    ) -> None:
        self.learner = learner
        self.order = order
        self.rule = rule
        self.decision = decision

    def _check_params(self) -> None:
        super()._check_params()
        check_choice("rule", self.rule, RULES)

    def _splits(self, n_classes: int) -> Ints:
        return 1 - np.tri(n_classes - 1, n_classes, dtype=np.int64)

    def _class_scores(self, positive: Floats) -> Floats:
        at_least = np.ones((len(positive), positive.shape[1] + 2), order="F")
        at_least[:, 1:-1], at_least[:, -1] = positive, 0.0
        return RULES[self.rule](at_least)
