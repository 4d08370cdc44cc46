"""The base of the learners that use the order of the classes."""

from typing import Any, ClassVar

from ordframe.learner import BaseLearner


class OrdinalLearner(BaseLearner):
    """A learner whose `_fit` takes class codes as ranks. Subclasses store two parameters.

    `order` lists the classes from lowest to highest. "detect" finds the order in the training
    rows, and None takes it from numbers, an ordered Categorical or a `Dataset`.

    `decision` says how `predict` picks a class; see `FrankHallClassifier`.
    """

    uses_order: ClassVar[bool] = True

    order: Any = None
