"""Property-based checks and Hypothesis strategies for the authors of plugins."""

from importlib.util import find_spec

if not find_spec("hypothesis"):
    raise ModuleNotFoundError(
        "Verification needs Hypothesis. Install it with: pip install 'ordframe[testing]'",
        name="hypothesis",
    )

from ordframe.testing.assertions import (
    check_filter,
    check_learner,
    check_measure,
    check_metric,
    parametrize_with_checks,
)
from ordframe.testing.strategies import (
    LearningTask,
    class_samples,
    datasets,
    learning_tasks,
    scored_predictions,
    two_class_tasks,
)
from ordframe.testing.subjects import load
from ordframe.testing.verification import Verification, verify

__all__ = [
    "LearningTask",
    "Verification",
    "check_filter",
    "check_learner",
    "check_measure",
    "check_metric",
    "class_samples",
    "datasets",
    "learning_tasks",
    "load",
    "parametrize_with_checks",
    "scored_predictions",
    "two_class_tasks",
    "verify",
]
