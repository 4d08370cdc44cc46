"""The base of the learners that use the order of the classes."""

from typing import Any, ClassVar

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.data.classes import listed_in
from ordframe.learner import BaseLearner
from ordframe.parameters import check_choice

DECISIONS = ("mode", "median")

# A running total that should be one half may fall short of it by rounding.
_HALF = 0.5 - 1e-12


class OrdinalLearner(BaseLearner):
    """A learner whose `_fit` takes class codes as ranks. Subclasses store two parameters.

    `order` lists the classes from lowest to highest. "detect" finds the order in the training
    rows, and None takes it from numbers, an ordered Categorical or a `Dataset`.

    `decision` is "mode" to predict the likeliest class, or "median" for the class with the least
    expected distance in ranks. In a wrapper, "mode" leaves the decision to the learner inside.
    """

    uses_order: ClassVar[bool] = True

    order: Any = None
    decision: str = "mode"

    def _check_params(self) -> None:
        super()._check_params()
        listed_in(self.order)
        check_choice("decision", self.decision, DECISIONS)

    def _decide(self, probabilities: Floats) -> Ints:
        if self.decision == "median":
            return np.asarray(
                (probabilities.cumsum(axis=1) >= _HALF).argmax(axis=1), dtype=np.int64
            )
        return super()._decide(probabilities)
