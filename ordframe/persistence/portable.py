"""Put a model into a form that does not depend on the inner layout of other libraries."""

from collections.abc import Callable
from copy import copy
from typing import Any

from ordframe.adapter import AdaptedLearner
from ordframe.learner import BaseLearner
from ordframe.ordinal import OrdinalLearner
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
    for name, part in vars(value).items():
        setattr(stored, name, portable(part))
    if isinstance(stored, OrdinalLearner) and not isinstance(stored.order, str | tuple | None):
        stored.order = list(stored.order)  # It may be a range, or pandas's Index.
    # Others' classifiers may use options that the stand-ins lack, and are stored as they are.
    if (
        isinstance(stored, AdaptedLearner)
        and _is_built_in(stored)
        and hasattr(stored, "estimator_")
    ):
        stored.estimator_ = _stand_in(stored.estimator_)
    return stored


def _is_built_in(learner: BaseLearner) -> bool:
    return type(learner).__module__.startswith("ordframe_learners.")


def _stand_in(estimator: Any) -> Any:
    convert = _STAND_INS.get(type(estimator).__name__)
    return convert(estimator) if convert else estimator
