"""Put a model into a form that does not depend on the inner layout of other libraries."""

from collections.abc import Callable
from copy import copy
from typing import Any

from ordframe.adapter import AdaptedLearner
from ordframe.learner import BaseLearner
from ordframe.persistence.stand_ins import StoredBoosting, StoredForest, StoredLogistic

# By name, since importing the classes is slow.
_STAND_INS: dict[str, Callable[[Any], Any]] = {
    "LogisticRegression": StoredLogistic.of,
    "RandomForestClassifier": StoredForest.of,
    "HistGradientBoostingClassifier": StoredBoosting.of,
}


def portable(value: Any) -> Any:
    """Return a copy of a model, or of a part of one, that predicts the same and shares arrays."""
    if type(value) in (list, tuple):
        return type(value)(map(portable, value))
    if not isinstance(value, BaseLearner):
        return value
    stored = copy(value)
    state = vars(stored)
    state.update({name: portable(part) for name, part in state.items()})
    if value.uses_order and not isinstance(state.get("order"), str | tuple | None):
        state["order"] = list(state["order"])  # It may be a range, or pandas's Index.
    if _is_built_in_adapter(value) and (
        of := _STAND_INS.get(type(state.get("estimator_")).__name__)
    ):
        state["estimator_"] = of(state["estimator_"])
    return stored


def _is_built_in_adapter(model: BaseLearner) -> bool:
    """Others' classifiers may use options that the stand-ins lack, and are stored as they are."""
    is_built_in = type(model).__module__.startswith("ordframe_learners.")
    return is_built_in and isinstance(model, AdaptedLearner)
