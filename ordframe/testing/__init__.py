"""Property-based checks and Hypothesis strategies for the authors of measures and learners."""

from importlib.util import find_spec

if not find_spec("hypothesis"):
    raise ModuleNotFoundError(
        "Verification needs Hypothesis. Install it with: pip install 'ordframe[testing]'",
        name="hypothesis",
    )

from ordframe.testing.assertions import check_learner, check_measure, parametrize_with_checks
from ordframe.testing.strategies import (
    LearningTask,
    class_samples,
    datasets,
    learning_tasks,
    two_class_tasks,
)
from ordframe.testing.subjects import load
from ordframe.testing.verification import Verification, verify

__all__ = [
    "LearningTask",
    "Verification",
    "check_learner",
    "check_measure",
    "class_samples",
    "datasets",
    "learning_tasks",
    "load",
    "parametrize_with_checks",
    "two_class_tasks",
    "verify",
]
