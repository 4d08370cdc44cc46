"""Put a model into a form that does not depend on the inner layout of other libraries."""

from collections.abc import Callable
from copy import copy
from dataclasses import is_dataclass
from typing import Any

from ordframe.learner import BaseLearner
from ordframe.ordinal import OrdinalLearner
from ordframe.persistence.stand_ins import StoredBoosting, StoredForest, StoredLogistic

# By name, since importing the classes is slow.
_STAND_INS: dict[str, Callable[[Any], Any]] = {
    "LogisticRegression": StoredLogistic.of,
    "RandomForestClassifier": StoredForest.of,
    "HistGradientBoostingClassifier": StoredBoosting.of,
    "HistGradientBoostingRegressor": StoredBoosting.of,
}


def portable(value: Any) -> Any:
    """Return a copy of a model, or of a part of one, that predicts the same and shares arrays."""
    if type(value) in (list, tuple):
        return type(value)(map(portable, value))
    # Others' estimators may use options that the stand-ins lack, and are stored as they are.
    is_built_in = type(value).__module__.startswith("ordframe_learners.")
    if not (isinstance(value, BaseLearner) or (is_built_in and is_dataclass(value))):
        return value
    stored: Any = copy(value)
    for name, part in vars(value).items():
        stand_in = _STAND_INS.get(type(part).__name__) if is_built_in else None
        vars(stored)[name] = (stand_in or portable)(part)
    if isinstance(stored, OrdinalLearner) and not isinstance(stored.order, str | tuple | None):
        stored.order = list(stored.order)  # It may be a range, or pandas's Index.
    return stored
